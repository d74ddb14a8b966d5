#!/usr/bin/env bash
# Builds everything and runs the tests, under both schedules. Arguments go to ctest.
. "$(dirname "$0")/common.sh"

build release
run_tests release "$@"
