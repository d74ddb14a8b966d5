#!/usr/bin/env bash
# Tests of `clview bench`. They run on Oclgrind, which builds kernels quickly.
#   tests/tool/bench.sh PATH_TO_CLVIEW PATH_TO_OCLGRIND
set -u
clview=$(realpath "$1") oclgrind=$2 limits=()
simulated() {
    CLVIEW_DEVICE=0 "$oclgrind" --max-wgsize 256 "${limits[@]}" "$clview" "$@"
}
tool=simulated
. "$(dirname "$0")/expect.sh"

expect 2 'reductions: sum row-sums' bench triod
expect 2 'power of two' bench --size 100
expect 2 '--size needs a value' bench --size
expect 2 'no JSON' bench --tune --json
expect 2 "unknown option '--json'" selftest --json
expect 4 'no-such-device' bench -d no-such-device

CLVIEW_SCHEDULE=cpu expect 0 '"failed": 0' bench --json --size 32
check python3 - <<'END'
import json
report = json.load(open("stdout"))
families = {case["family"] for case in report["cases"]}
assert families == {"streaming", "reductions", "products", "sorting", "scatter-add", "programs"}
assert all(case["ms"] > 0 and case["launches"] > 0 and not case["error"] for case in report["cases"])
assert any("\n" in case["formula"] for case in report["cases"])
base, copy = report["baseline"], report["cases"][0]
best = max(base["driver_copy_gb_per_s"], base["kernel_copy_gb_per_s"])
assert abs(copy["gb_per_s"] * copy["ms"] * 1e6 / (2 * 4 * 32 * 32) - 1) < 1e-4
assert abs(copy["of_copy"] * best / copy["gb_per_s"] - 1) < 1e-4
END

# The device has room for two arrays, and a triad needs three.
limits=(--global-mem-size 10000)
simulated bench --size 32 triad one-statement >stdout 2>stderr
check test $? = 1
check grep -q 'triad  *FAILED: .*memory' stdout
check grep -q 'one-statement .* empty launches' stdout
check grep -q '2 cases, 1 failed' stdout
limits=()

# Which value wins is up to the clock, so this checks only that the next run gets what was kept.
export XDG_CACHE_HOME=$PWD CLVIEW_CACHE=1 CLVIEW_SCHEDULE=cpu
expect 0 'kept in the cache' bench --tune --size 32 triad
check test "$(grep -c '^tile=.* of 9 rounds' stdout)" = 4
kept=$(sed -n "s/.*CLVIEW_TUNING='\(.*\)'.*/\1/p" stdout)
expect 0 '% of a copy' bench --size 32 triad
used=$(sed -n 's/^note: tuned with \(.*\), from the disk cache/\1/p' stdout)
check test "${used:-off}" = "$kept"
CLVIEW_CACHE=off CLVIEW_SCHEDULE=gpu simulated bench --tune --size 32 product >stdout 2>stderr
check test $? = 3
check grep -q '^products=generated .* rounds' stdout
check grep -q 'cache is off' stderr

finish
