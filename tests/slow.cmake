# ci/test.sh leaves these to ci/stages/slow.sh: they sweep many cases, or wait long for compilers.
foreach(name faults matmul products threads extremes algorithms model tiny_model_assign
        tiny_model_read tiny_model_update tiny_grad_random tiny_linalg)
    set_property(TEST test_${name}.cpu test_${name}.gpu APPEND PROPERTY LABELS slow)
endforeach()
