add_library(bouncescope_core STATIC)
bouncescope_sources(bouncescope_core .)
target_link_libraries(bouncescope_core
    PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::MD4C)

# core cannot read a .qrc, so its data files become byte arrays.
set(root "${PROJECT_SOURCE_DIR}/resources")
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*.toml" "${root}/*.gz")
list(TRANSFORM embedded PREPEND "${root}/" OUTPUT_VARIABLE embedded_paths)
set(table "${CMAKE_CURRENT_BINARY_DIR}/generated/resource_table.inc")
add_custom_command(OUTPUT "${table}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DFILES=${embedded}" "-DOUTPUT=${table}"
            -P "${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake"
    DEPENDS ${embedded_paths} "${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake"
    VERBATIM)
target_sources(bouncescope_core PRIVATE "${table}")
target_include_directories(bouncescope_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_options(bouncescope_core PRIVATE -Wno-overlength-strings)
