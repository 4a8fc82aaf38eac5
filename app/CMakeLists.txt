add_executable(bouncescope)
bouncescope_sources(bouncescope .)
target_compile_definitions(bouncescope PRIVATE BOUNCESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(bouncescope PRIVATE bouncescope_ui CLI11::CLI11)
