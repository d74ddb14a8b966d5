#!/usr/bin/env bash
# Runs each family of kernel on Oclgrind with its race, uninitialised-value and API checks, under
# both schedules and index widths. A planted race first shows that a finding fails the stage.
. "$(dirname "$0")/../common.sh"

configure release
cmake --build "$builds/release" -j "$jobs" --target planted_race test_tiny_families >&2
make_scratch
export CLVIEW_DEVICE=0 CLVIEW_CACHE=off

# Oclgrind tracks uninitialised values rightly only in code that is not optimised.
is_clean() {
    local log
    log=$(mktemp -p "$scratch")
    oclgrind --data-races --uninitialized --check-api --build-options -cl-opt-disable \
        --max-wgsize 256 --max-errors 10 "$builds/release/tests/$1" 2>&1 | tee "$log" &&
        ! has_findings "$log"
}

if is_clean planted_race >"$scratch/planted" || ! grep -q 'data race' "$scratch/planted"; then
    die "the planted race was not caught"
fi
say "The planted race was caught"

check_schedule() {
    for bits in 32 64; do
        CLVIEW_SCHEDULE=$1 CLVIEW_INDEX_BITS=$bits is_clean test_tiny_families ||
            die "Oclgrind found a fault under the $1 schedule, with $bits-bit indices"
    done
}

check_schedule cpu &
first=$!
check_schedule gpu
wait "$first"
