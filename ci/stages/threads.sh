#!/usr/bin/env bash
# Runs eight threads, each with its own context, from a cold cache under ThreadSanitizer.
. "$(dirname "$0")/../common.sh"

configure threads -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="-g -fsanitize=thread"
cmake --build "$builds/threads" -j "$jobs" --target test_threads >&2
make_scratch

# The sanitizer can't see how code built without it synchronises, so it judges clview's alone.
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
XDG_CACHE_HOME=$scratch CK_RUN_CASE=eight_threads_each_have_a_context \
    "$builds/threads/tests/test_threads"
