# The fuzzers need clang and an instrumented library, so only ci/fuzz.sh builds them.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    foreach(parser formula npy)
        add_executable(fuzz_${parser} fuzz/fuzz_${parser}.c)
        target_link_libraries(fuzz_${parser} PRIVATE clview_internal)
        target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
