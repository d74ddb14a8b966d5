#!/usr/bin/env bash
# Runs each of the benchmark's cases at a small size, for its check against plain C. Then checks
# how the kernels that a GPU gets at full size compile.
. "$(dirname "$0")/common.sh"

build release
export XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off
"$builds/release/tools/clview-bench" --all --side 256 --runs 1
python_env
"$python" -B "$root/tools/bench/compare.py" --program "$builds/release/tools/clview-bench" \
    --side 256 --rounds 1 --runs 1 --rivals NumPy --output "$builds/benchmark-check" copy triad/f64 >/dev/null
"$python" "$root/ci/check_gpu_code.py" "$builds/release/tools/clview-bench"
