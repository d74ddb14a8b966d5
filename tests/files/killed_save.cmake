# cmake -DPROGRAM=killed_save [-DEMULATOR=wine] -P killed_save.cmake
# A process that dies in a save leaves the old file whole, and no other. The program gets no further
# than its arguments unless the folder's name reaches it intact.
set(folder "killed é 数据 Ж")
file(REMOVE_RECURSE "${folder}")
file(WRITE "${folder}/data.npy" "old")
execute_process(COMMAND ${EMULATOR} "${PROGRAM}" "${folder}/data.npy" RESULT_VARIABLE status)
file(READ "${folder}/data.npy" contents)
file(GLOB files "${folder}/*")
list(LENGTH files count)
if(NOT status EQUAL 0 OR NOT contents STREQUAL "old" OR NOT count EQUAL 1)
    message(FATAL_ERROR "the status is ${status}, the file holds '${contents}', and the folder ${files}")
endif()
