#!/usr/bin/env bash
# Builds with AddressSanitizer, UndefinedBehaviorSanitizer and -Werror, and runs the tests.
# Arguments go to ctest. With none, it runs the quick tests that compile no kernels on PoCL.
. "$(dirname "$0")/../common.sh"

build sanitize -DCMAKE_BUILD_TYPE=Debug -DCLVIEW_WERROR=ON \
    -DCMAKE_C_FLAGS="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer"
export ASAN_OPTIONS=allocator_may_return_null=1:verify_asan_link_order=0
# The runtimes' LLVM replaces a thread's signal stack, which ASan would then try to unmap. And GCC
# 12's ASan can misread a loaded library's thread-local block, and crash in its search for leaks.
ASAN_OPTIONS+=:use_sigaltstack=0:intercept_tls_get_addr=0
export LSAN_OPTIONS=suppressions=$root/ci/stages/leaks.supp:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1
# Open MPI leaks from modules that it has unloaded, which no suppression can name.
(($#)) || set -- --tests-regex 'test_host_|test_tiny_.*cpu' --label-exclude slow
run_tests sanitize --exclude-regex mpi "$@"
