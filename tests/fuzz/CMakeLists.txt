# One program holds every target, and FUZZ_TARGET picks one. See tools/fuzz.
add_executable(fuzz_parsers)
bouncescope_target(fuzz_parsers)
bouncescope_unit(fuzz_parsers fuzz FOLDERS "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_parsers PRIVATE bouncescope_core)
# libFuzzer needs some coverage even where the preset gives core none.
target_compile_options(fuzz_parsers PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
