cmake_minimum_required(VERSION 3.18)
project(clview VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
find_package(OpenCL REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c)
add_library(clview_objects OBJECT ${library_sources})
target_include_directories(clview_objects PUBLIC include lib)
target_compile_options(clview_objects PRIVATE -Wall -Wextra -Wconversion)
