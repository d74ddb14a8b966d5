# These cases have many long kernels and few elements, so Oclgrind would spend most of its time
# optimising them.
set_property(TEST test_tiny_stability.cpu test_tiny_stability.gpu
    APPEND PROPERTY ENVIRONMENT OCLGRIND_BUILD_OPTIONS=-cl-opt-disable)
