#!/usr/bin/env bash
# Compiles kernels with NVIDIA's, AMD's and Intel's own OpenCL compilers, with no GPU. It is not a
# stage of CI. The compilers come from Debian's sid, NVIDIA's from non-free, into build/vendors.
#   ci/vendors.sh FOLDER|FILE... [OPTION...]    kernels from CLVIEW_DUMP_KERNELS=FOLDER
#   ci/vendors.sh benchmarks [OPTION...]        those of the benchmarks, with --no-spills
#   ci/vendors.sh tests [OPTION...]             those of the tests, under the GPU schedule
#   ci/vendors.sh                               both
# A rejection fails. A kernel that was accepted is remembered, and is not compiled again.
#   --every N         takes every Nth kernel of each folder
#   --varied N        takes the N kernels that differ most
#   --targets LIST    in place of sm_90,gfx942,gfx1201,pvc; others are sm_61, gfx1030 and bmg
#   --no-spills       a spill or scratch memory fails too
#   --listings        prints each kernel's figures, and leaves its code in NAME.TARGET.txt
# CLVIEW_VENDORS_DIR names another place for the compilers, so that checkouts can share them.
. "$(dirname "$0")/common.sh"
. "$(dirname "$0")/unpack.sh"

export VENDORS_ROOT=${CLVIEW_VENDORS_DIR:-$builds/vendors}/root
release=$builds/release

fetch_compilers() {
    local packages
    packages=$(with_dependencies sid libamd-comgr3 intel-ocloc libigc2 libigdfcl2 python3)
    # NVIDIA's need only the C library, though they depend on the whole driver. The toolkit has ptxas.
    # shellcheck disable=SC2086
    unpack sid "$VENDORS_ROOT" $packages libnvidia-nvvm4 nvidia-cuda-toolkit
}

check_kernels() {
    over_usr "$VENDORS_ROOT/usr" /usr/bin/python3 -BES "$root/ci/vendors/check_kernels.py" "$@"
}

# Empties the folder that the kernels of $1 go to from now on.
collect() {
    say "Collecting the kernels of the $1"
    export CLVIEW_DUMP_KERNELS=$builds/vendors/$1
    rm -rf "$CLVIEW_DUMP_KERNELS"
    mkdir -p "$CLVIEW_DUMP_KERNELS"
}

# PoCL poses as a large card, since tiles and teams follow the device.
check_benchmarks() {
    configure release
    build_targets clview_tool clview_bench pose
    python_env
    collect benchmarks
    local name posed=(env POSE=h100 "LD_PRELOAD=$release/tests/libpose.so" CLVIEW_DEVICE=0
        "XDG_CACHE_HOME=$builds/cache" CLVIEW_CACHE=off "CLVIEW_LIBRARY=$release/libclview.so")
    local programs=(env "PYTHONPATH=$root/tests/judge" "$python" -B "$root/tools/bench/run_programs.py")
    "${posed[@]}" "$release/tools/clview-bench" --all --runs 1 >/dev/null
    "${posed[@]}" "$release/tools/clview" bench --size 1024 >/dev/null
    for name in $("${programs[@]}" --text | sed -n 's/^# \([^ ]*\)$/\1/p'); do
        "${posed[@]}" "${programs[@]}" --first-result "$name" >/dev/null
    done
    check_kernels "$CLVIEW_DUMP_KERNELS" --no-spills "$@"
}

check_tests() {
    build release
    collect tests
    # It builds wider vectors than any GPU is given.
    run_tests release --tests-regex '\.gpu$' --exclude-regex tiny_lanes
    check_kernels "$CLVIEW_DUMP_KERNELS" "$@"
}

[[ -e $VENDORS_ROOT/versions ]] || fetch_compilers
case ${1-} in
benchmarks | tests) "check_$1" "${@:2}" ;;
"")
    check_benchmarks "$@"
    check_tests "$@"
    ;;
*) check_kernels "$@" ;;
esac
