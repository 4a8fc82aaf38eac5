set(cold_flags "")
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    set(cold_flags -Og)
endif()
set(BOUNCESCOPE_COLD_FLAGS "${cold_flags}" CACHE STRING "Extra flags for code whose speed does not matter")

# Gives a target the project's flags. Without a unity build, it precompiles the standard headers that most
# files read, and those after PRECOMPILE. A unity build has too few units for that to pay.
function(bouncescope_target target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PRECOMPILE)
    # bouncescope_unit() does the joining, since CMake's own cannot give a unit its own flags.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    if(NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(${target} PRIVATE
            <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <optional> <span>
            <string> <variant> <vector> <fmt/format.h> ${arg_PRECOMPILE})
    endif()
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
        -Wno-missing-field-initializers)
    # Results must not depend on whether the processor can fuse a multiplication and an addition.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    # clang 19 blames std::stable_sort's callers for a deprecation inside libstdc++ 12. g++ still checks.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    # Qt needs position-independent code, in which g++ would otherwise inline no function that a header declares.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    # g++ 12 sees an overlap in every "text" + std::string (its bug 105651).
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    # g++ takes a unit's files for headers, and so objects to a test class with a member of a local type.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Writes a source file that includes the given ones.
function(bouncescope_join output)
    list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" text)
    file(CONFIGURE OUTPUT "${output}" CONTENT "${text}" @ONLY)
endfunction()

# Adds the source files under FOLDERS and those after WITH, but no file or folder after WITHOUT. In a unity build
# they are one translation unit, so the libraries' headers are read, and their templates compiled, once for
# them all. A COLD unit is compiled with BOUNCESCOPE_COLD_FLAGS.
function(bouncescope_unit target name)
    cmake_parse_arguments(PARSE_ARGV 2 arg COLD "" "FOLDERS;WITH;WITHOUT")
    list(TRANSFORM arg_FOLDERS APPEND "/*.cpp")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
    foreach(path IN LISTS arg_WITHOUT)
        file(GLOB_RECURSE within "${path}/*.cpp")
        list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/${path}" ${within})
    endforeach()
    list(APPEND sources ${arg_WITH})
    if(CMAKE_UNITY_BUILD)
        set(unit "${CMAKE_CURRENT_BINARY_DIR}/units/${name}.cpp")
        bouncescope_join("${unit}" ${sources})
        set(sources "${unit}")
        if(arg_COLD)
            set_source_files_properties("${unit}" PROPERTIES COMPILE_OPTIONS "${BOUNCESCOPE_COLD_FLAGS}")
        endif()
    endif()
    target_sources(${target} PRIVATE ${sources})
endfunction()

# Writes generated/OUTPUT with moc. AUTOMOC would have moc read all of Qt's headers for each file, which takes
# most of its time and tells it nothing that we need.
function(bouncescope_moc target input output)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/generated/${output}")
    add_custom_command(OUTPUT "${output}" COMMAND Qt6::moc --no-notes "${input}" -o "${output}"
                       DEPENDS "${input}" COMMENT "" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
