#!/usr/bin/env bash
# Runs each of the benchmark's cases at a small size, for its check against plain C, and whole
# programs and a case of each family of the sweep against NumPy. Then checks how the kernels that a
# GPU gets at full size compile.
. "$(dirname "$0")/../common.sh"

build release
export XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off
"$builds/release/tools/clview-bench" --all --side 256 --runs 1
python_env
"$python" -B "$root/tools/bench/compare.py" --program "$builds/release/tools/clview-bench" \
    --side 256 --rounds 1 --runs 1 --rivals NumPy --output "$builds/benchmark-check" copy triad/f64 >/dev/null
export CLVIEW_LIBRARY=$builds/release/libclview.so PYTHONPATH=$root/tests/judge
"$python" -B "$root/tools/bench/run_programs.py" --check lattice gravity molecules tridiagonal \
    ensemble heat attention sparse
"$python" -B "$root/tools/bench/run_sweep.py" --check --side 64 map/absolute/complex64 \
    scalar/floor_divide/int32 reduce/var/float32/awkward0 scan/cumsum/float32/tall1 \
    sort/argsort/float32/rows16 join/stack2/float32/wide gather/scatter/float32/tall \
    mask/select-half/float32/flat stencil/points7/float32/cube bytes/swap/uint8/rgb \
    product/square/int32
"$python" "$root/ci/stages/check_gpu_code.py" "$builds/release/tools/clview-bench"
