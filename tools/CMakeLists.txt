file(GLOB tool_sources CONFIGURE_DEPENDS clview/*.c)
add_executable(clview_tool ${tool_sources})
target_link_libraries(clview_tool PRIVATE clview m)
set_target_properties(clview_tool PROPERTIES OUTPUT_NAME clview)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(clview_bench ${bench_sources})
target_link_libraries(clview_bench PRIVATE clview OpenCL::OpenCL clblast m)
set_target_properties(clview_bench PROPERTIES OUTPUT_NAME clview-bench)
