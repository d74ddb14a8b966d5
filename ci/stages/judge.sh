#!/usr/bin/env bash
# Runs the same formulas in NumPy and in clview.
#   ci/stages/judge.sh           misuse, elementwise and everyday functions, large formulas, 800 random ones,
#                         40 random programs, and 100 cases of each subject that has a judge;
#                         and the derivatives of listed texts and of 16 random programs
#   ci/stages/judge.sh --long    10,000 random formulas, 500 random programs and 1,250 of each such case alone
# Large and random formulas run under both schedules.
. "$(dirname "$0")/../common.sh"

[[ $# == 0 || $* == --long ]] || die "usage: ci/stages/judge.sh [--long]"

need oclgrind
build_targets clview
python_env
export CLVIEW_LIBRARY=$builds/release/libclview.so CLVIEW_CACHE=off XDG_CACHE_HOME=$builds/cache
judges=$root/tests/judge

# on_oclgrind JUDGE [OPTION...]
on_oclgrind() {
    local log=$builds/judge-$CLVIEW_SCHEDULE.log
    CLVIEW_DEVICE=0 oclgrind --check-api --max-wgsize 256 "$python" -B \
        "$judges/$1.py" "${@:2}" 2>&1 | tee "$log" || return
    ! has_findings "$log" || die "Oclgrind found a fault"
}

# [judge=SCRIPT] random_formulas SEED COUNT [OPTION]
random_formulas() {
    on_oclgrind "${judge:-judge_formulas}" --seed "$1" --cases "$2" "${@:3}"
}

# half SCHEDULE SEED PART...: the work of one processor. The parts are judge_elementwise.py's.
half() {
    local status=0
    CLVIEW_SCHEDULE=$1 random_formulas "$2" "$cases" || status=1
    CLVIEW_SCHEDULE=$1 random_formulas "$2" $((cases / 20)) --programs || status=1
    CLVIEW_SCHEDULE=$1 judge=judge_segments random_formulas "$2" $((cases / 8)) || status=1
    CLVIEW_SCHEDULE=$1 judge=judge_statistics random_formulas "$2" $((cases / 8)) || status=1
    CLVIEW_SCHEDULE=$1 judge=judge_fourier random_formulas "$2" $((cases / 8)) || status=1
    # With its optimiser on, Oclgrind gets a sum of complex powers wrong that PoCL gets right.
    OCLGRIND_BUILD_OPTIONS=-cl-opt-disable CLVIEW_SCHEDULE=$1 judge=judge_gradients \
        random_formulas "$2" $((cases / 50)) --listed $(($2 - 1)) 2 || status=1
    if ((!long)); then
        CLVIEW_SCHEDULE=$1 on_oclgrind judge_everyday || status=1
        CLVIEW_SCHEDULE=$1 on_oclgrind judge_linalg "${@: -1}" "${@: -2:1}" --orders 5 --variations || status=1
        CLVIEW_SCHEDULE=$1 "$python" -B "$judges/judge_large.py" --seed "$2" || status=1
        "$python" -B "$judges/judge_elementwise.py" "${@:3}" || status=1
    fi
    return "$status"
}

long=$#
((long)) || "$python" -B "$judges/judge_misuse.py"
cases=$((long ? 5000 : 400))
half cpu 1 types bool int8 int16 int32 int64 float32 complex64 | sed -u 's/^/1: /' &
first=$!
status=0
half gpu 2 signs uint8 uint16 uint32 uint64 float16 float64 complex128 | sed -u 's/^/2: /' || status=1
wait "$first" || status=1
exit "$status"
