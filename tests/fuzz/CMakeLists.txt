# One program holds every target, and FUZZ_TARGET picks one. See tools/fuzz.
add_executable(fuzz_parsers)
bouncescope_sources(fuzz_parsers "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_parsers PRIVATE bouncescope_core)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
