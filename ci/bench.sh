#!/usr/bin/env bash
# Builds the benchmark and runs it beside the other libraries. Arguments go to compare.py.
. "$(dirname "$0")/common.sh"

configure release
cmake --build "$builds/release" -j "$jobs" --target clview_bench >&2
requirements=$root/tools/bench/requirements.txt
python_env
"$python" "$root/tools/bench/compare.py" --program "$builds/release/tools/clview-bench" \
    --output "$builds/benchmark" "$@"
