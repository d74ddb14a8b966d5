#!/usr/bin/env bash
# Builds the benchmark and runs one part of it beside the other libraries. Each takes --help.
#   ci/bench.sh [CASE...]                 the workloads of clview-bench
#   ci/bench.sh --programs [NAME...]      whole programs
#   ci/bench.sh --sweep [PATTERN...]      everyday statements, the slowest first
#   ci/bench.sh --scaling [NAME...]       host time and memory at ten times the size
. "$(dirname "$0")/common.sh"

requirements=$root/tools/bench/requirements.txt
python_env
# Either would make OpenBLAS ignore the processor that it runs on.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE

case ${1-} in
--programs | --sweep | --scaling)
    build_targets clview
    export CLVIEW_LIBRARY=${CLVIEW_LIBRARY:-$builds/release/libclview.so}
    export PYTHONPATH=$root/tests/judge NUMBA_CACHE_DIR=$builds/cache/numba
    "$python" -B "$root/tools/bench/run_${1#--}.py" "${@:2}"
    ;;
*)
    build_targets clview_bench
    "$python" "$root/tools/bench/compare.py" --program "$builds/release/tools/clview-bench" \
        --output "$builds/benchmark" "$@"
    ;;
esac
