# How tests are registered with CTest. Each gets one label: host, tiny or device, unless the caller
# sets another.

if(NOT WIN32)
    find_program(OCLGRIND oclgrind REQUIRED)
endif()
set(CLVIEW_OCLGRIND_FLAGS "--data-races;--check-api;--max-wgsize;256"
    CACHE STRING "Options for the tests that run on Oclgrind")
set(CLVIEW_TEST_CACHE "${PROJECT_BINARY_DIR}/cache"
    CACHE PATH "XDG_CACHE_HOME for tests: where clview and PoCL keep compiled kernels")

# Oclgrind reports findings on stderr and still exits with 0.
set(oclgrind_findings "Kernel:|OCLGRIND FATAL|Oclgrind - |divergence")

# clview_add_test(NAME LABEL [SCHEDULE cpu|gpu] COMMAND program arguments...)
function(clview_add_test name label)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" SCHEDULE COMMAND)
    # Forking after OpenCL has started hangs, so Check runs each suite in one process.
    # The cache of binaries is off so that each test builds its kernels from source.
    set(environment CK_FORK=no CLVIEW_CACHE=off "XDG_CACHE_HOME=${CLVIEW_TEST_CACHE}")
    if(arg_SCHEDULE)
        list(APPEND environment CLVIEW_SCHEDULE=${arg_SCHEDULE})
    endif()
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT "${environment}")
endfunction()

# Registers a test program by its name: test_host_* once, test_tiny_* on Oclgrind as NAME.cpu and
# NAME.gpu, and any other on the default device as NAME.cpu and NAME.gpu.
function(clview_register_test target)
    if(target MATCHES "^test_host_")
        clview_add_test(${target} host COMMAND ${target})
        return()
    endif()
    foreach(schedule cpu gpu)
        set(name ${target}.${schedule})
        if(target MATCHES "^test_tiny_")
            clview_add_test(${name} tiny SCHEDULE ${schedule}
                COMMAND "${OCLGRIND}" ${CLVIEW_OCLGRIND_FLAGS} $<TARGET_FILE:${target}>)
            set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "${oclgrind_findings}")
            # Oclgrind is the only device there, whichever one the other tests were sent to.
            set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT CLVIEW_DEVICE=0)
        else()
            clview_add_test(${name} device SCHEDULE ${schedule} COMMAND ${target})
        endif()
    endforeach()
endfunction()
