#!/usr/bin/env bash
# Runs the same formulas in NumPy and in clview.
#   ci/judge.sh           random formulas on Oclgrind, then each elementwise function on PoCL
#   ci/judge.sh --long    10,000 random formulas alone, half under each schedule
# shellcheck source=ci/common.sh
. "$(dirname "$0")/common.sh"

[[ $# == 0 || $* == --long ]] || die "usage: ci/judge.sh [--long]"
cases=400
[[ $# == 0 ]] || cases=5000

need oclgrind
configure judge -DBUILD_TESTING=OFF
cmake --build "$builds/judge" -j "$jobs" --target clview >&2
python_env
export CLVIEW_LIBRARY=$builds/judge/libclview.so XDG_CACHE_HOME=$builds/cache

# judge SCHEDULE [OPTION...]. Oclgrind prints its findings and still exits with 0.
judge() {
    local log=$builds/judge/$1.log
    CLVIEW_DEVICE=0 CLVIEW_SCHEDULE=$1 oclgrind --check-api --max-wgsize 256 "$python" -B \
        "$root/tests/judge/judge_formulas.py" "${@:2}" 2>&1 |
        tee "$log" | sed "s/^/$1: /"
    ! grep -Eq 'Kernel:|OCLGRIND FATAL|Oclgrind - |divergence' "$log" || die "Oclgrind found a fault"
}

judge cpu --seed 1 --cases "$cases" &
other=$!
judge gpu --seed 2 --cases "$cases" &
status=0
wait $! || status=$?
wait "$other" || status=$?
[[ $# == 1 ]] || "$python" -B "$root/tests/judge/judge_elementwise.py" || status=$?
exit "$status"
