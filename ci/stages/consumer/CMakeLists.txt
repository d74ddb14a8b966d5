# An application that uses clview, for ci/stages/package.sh. It builds main.c as C and as C++.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C CXX)

if(CLVIEW_URL)
    include(FetchContent)
    FetchContent_Declare(clview GIT_REPOSITORY "${CLVIEW_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(clview)
else()
    find_package(clview 0.1 REQUIRED OPTIONAL_COMPONENTS ${COMPONENTS})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Werror)
configure_file(main.c main.cpp COPYONLY)
add_executable(in_c main.c)
add_executable(in_cxx "${PROJECT_BINARY_DIR}/main.cpp")
target_link_libraries(in_c PRIVATE ${LIBRARY})
target_link_libraries(in_cxx PRIVATE ${LIBRARY})
