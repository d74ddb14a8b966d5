#!/usr/bin/env bash
# Runs the tests that tests/slow.cmake lists. Past the 400th call of a scenario, test_faults fails
# every seventh; FAULT_STEP=1 has it fail each.
export FAULT_STEP=${FAULT_STEP:-7}
exec "$(dirname "$0")/../test.sh" --label-regex slow "$@"
