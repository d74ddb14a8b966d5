# Built with the tests, but run by hand: it needs a device buffer of more than 4 GiB.
add_executable(huge_array devices/huge_array.c)
target_link_libraries(huge_array PRIVATE test_support)
