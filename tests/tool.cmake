# The tool is run as a user would run it. The parts that decide a benchmark's verdicts are linked in.
set(tool_folder "${PROJECT_SOURCE_DIR}/tools/clview")
target_sources(test_host_verdicts PRIVATE
    "${tool_folder}/checks.c" "${tool_folder}/problem.c" "${tool_folder}/timing.c")
target_include_directories(test_host_verdicts PRIVATE "${tool_folder}")

if(CLVIEW_BUILD_TOOLS)
    clview_add_test(tool device COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tool/tool.sh"
        $<TARGET_FILE:clview_tool> ${PROJECT_VERSION})
    set_tests_properties(tool PROPERTIES SKIP_RETURN_CODE 77)
    clview_add_test(tool_bench host COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tool/bench.sh"
        $<TARGET_FILE:clview_tool> "${OCLGRIND}")
endif()
