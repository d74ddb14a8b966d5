#!/usr/bin/env bash
# Builds everything and runs the tests, under both schedules. Arguments go to ctest. With none, the
# slow tests are left to ci/stages/slow.sh.
. "$(dirname "$0")/common.sh"

(($#)) || set -- --label-exclude slow
build release
run_tests release "$@"
