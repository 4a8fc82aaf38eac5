cmake_minimum_required(VERSION 3.25)
project(bouncescope VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Simulator and viewer for Linux's DMA bounce buffering (swiotlb)")

option(BOUNCESCOPE_TESTS "Build the tests" ON)
option(BOUNCESCOPE_FUZZ "Build the fuzz targets (clang only)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Concurrent)
find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET md4c)

include(tools/cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(tools/cmake/install.cmake)

if(BOUNCESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(BOUNCESCOPE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
