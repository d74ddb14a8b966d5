target_compile_definitions(test_host_os PRIVATE SCRATCH_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

add_executable(killed_save files/killed_save.c)
target_link_libraries(killed_save PRIVATE clview_internal)
clview_add_test(killed_save host COMMAND "${CMAKE_COMMAND}" "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
    -DPROGRAM=$<TARGET_FILE:killed_save> -P "${CMAKE_CURRENT_SOURCE_DIR}/files/killed_save.cmake")
