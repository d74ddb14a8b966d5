file(GLOB tool_sources CONFIGURE_DEPENDS clview/*.c)
add_executable(clview_tool ${tool_sources} ${os_sources})
target_include_directories(clview_tool PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(clview_tool PRIVATE clview OpenCL::OpenCL m)
set_target_properties(clview_tool PROPERTIES OUTPUT_NAME clview)

# The benchmark is for Linux alone.
if(WIN32)
    return()
endif()
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(clview_bench ${bench_sources})
target_link_libraries(clview_bench PRIVATE clview OpenCL::OpenCL clblast m)
target_include_directories(clview_bench SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
set_source_files_properties(bench/fourier.c PROPERTIES COMPILE_OPTIONS -O0) # as in the library
set_target_properties(clview_bench PROPERTIES OUTPUT_NAME clview-bench)
