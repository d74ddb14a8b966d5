cmake_minimum_required(VERSION 3.18)
file(STRINGS include/clview/version.h version REGEX "^#define CLVIEW_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "^[^0-9]*([0-9]+).*" "\\1")
list(JOIN version . version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/clview/version.h)
project(clview VERSION ${version} LANGUAGES C
    DESCRIPTION "N-dimensional device arrays on OpenCL, with fused broadcast over any view")

if(MSVC)
    message(FATAL_ERROR "clview is built with GCC or Clang; docs/windows.md has the steps for Windows")
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
if(top_level)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    option(BUILD_TESTING "Build the tests" ON)
endif()
option(CLVIEW_BUILD_TOOLS "Build the clview tool and the benchmark" ${top_level})
option(CLVIEW_BUILD_EXAMPLES "Build the examples" ${top_level})
option(CLVIEW_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
# Constants folded on the host must round as kernels do, so neither contracts.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off $<$<BOOL:${CLVIEW_WERROR}>:-Werror>)

if(WIN32)
    # 64-bit file offsets, and a printf that follows the C standard.
    add_compile_definitions(_FILE_OFFSET_BITS=64 __USE_MINGW_ANSI_STDIO=1)
    # mingw's isnan and its like have a branch for floats, which would warn of every double.
    add_compile_options(-Wno-float-conversion)
    if(top_level)
        # A program looks for its DLLs in its own folder.
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    endif()
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

if(top_level AND BUILD_TESTING)
    enable_testing()
    include(cmake/testing.cmake)
    add_subdirectory(tests)
endif()
if(CLVIEW_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(CLVIEW_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()

include(cmake/install.cmake)
if(top_level AND NOT WIN32)
    include(cmake/package.cmake)
endif()
