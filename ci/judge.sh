#!/usr/bin/env bash
# Runs the same formulas in NumPy and in clview, on Oclgrind, under both schedules.
#   ci/judge.sh           every tests/judge/judge_*.py
#   ci/judge.sh --long    10,000 random formulas instead, half under each schedule
# shellcheck source=ci/common.sh
. "$(dirname "$0")/common.sh"

need oclgrind
configure judge -DBUILD_TESTING=OFF
cmake --build "$builds/judge" -j "$jobs" --target clview >&2
python_env
export CLVIEW_LIBRARY=$builds/judge/libclview.so CLVIEW_DEVICE=0 XDG_CACHE_HOME=$builds/cache

# judge SCHEDULE SCRIPT [OPTION...]. Oclgrind prints its findings and still exits with 0.
judge() {
    local log=$builds/judge/$1.log
    CLVIEW_SCHEDULE=$1 oclgrind --check-api --max-wgsize 256 "$python" -B "${@:2}" 2>&1 |
        tee "$log" | sed "s/^/$1: /"
    ! grep -Eq 'Kernel:|OCLGRIND FATAL|Oclgrind - |divergence' "$log" || die "Oclgrind found a fault"
}

# judge_all SCHEDULE SEED [--long]
judge_all() {
    local script
    if [[ ${3:-} == --long ]]; then
        judge "$1" "$root/tests/judge/judge_formulas.py" --cases 5000 --seed "$2"
        return
    fi
    for script in "$root"/tests/judge/judge_*.py; do
        judge "$1" "$script"
    done
}

[[ $# == 0 || $* == --long ]] || die "usage: ci/judge.sh [--long]"
judge_all cpu 1 "$@" &
other=$!
judge_all gpu 2 "$@" &
status=0
wait $! || status=$?
wait "$other" || status=$?
exit "$status"
