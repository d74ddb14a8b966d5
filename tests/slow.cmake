# ci/test.sh leaves these to ci/slow.sh: they sweep every fault, or wait long for compilers.
foreach(name faults matmul extremes model)
    set_property(TEST test_${name}.cpu test_${name}.gpu APPEND PROPERTY LABELS slow)
endforeach()
