# What the suites in tests/app/faults run, besides the program.

# It is preloaded into programs that have no sanitizer's runtime too, such as ffmpeg.
add_library(fault_shim MODULE fault_shim.cpp)
bouncescope_target(fault_shim)
set_target_properties(fault_shim PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)

add_executable(dialog_driver dialog_driver.cpp)
bouncescope_target(dialog_driver)
set_target_properties(dialog_driver PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_link_libraries(dialog_driver PRIVATE bouncescope_ui)

add_dependencies(app_tests fault_shim dialog_driver)
target_compile_definitions(app_tests PRIVATE
    BOUNCESCOPE_FAULT_SHIM="$<TARGET_FILE:fault_shim>"
    BOUNCESCOPE_DIALOG_DRIVER="$<TARGET_FILE:dialog_driver>")
