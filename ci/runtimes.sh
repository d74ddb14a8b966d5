#!/usr/bin/env bash
# Runs the tests on conda-forge's PoCL 7 and on Intel's CPU runtime. It is not a stage of CI, and it
# needs micromamba.
#   ci/runtimes.sh                        both
#   ci/runtimes.sh pocl7|intel [OPTION]   one; options go to ctest
. "$(dirname "$0")/common.sh"

declare -A packages=([pocl7]=pocl-cpu=7.1 [intel]=intel-opencl-rt)
names=(pocl7 intel)
if (($#)); then
    [[ -v packages[$1] ]] || die "usage: ci/runtimes.sh [pocl7|intel [CTEST OPTION...]]"
    names=("$1")
    shift
fi
command -v micromamba >/dev/null || die "this needs micromamba, to install from conda-forge"

test_on() (
    prefix=$builds/runtimes/$1
    export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors/ CLVIEW_DEVICE=0
    [[ -d $OCL_ICD_VENDORS ]] ||
        micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${packages[$1]}" ||
        exit
    # CLBlast would load the system's C++ library first, and the runtime needs a newer one.
    export LD_PRELOAD=$prefix/lib/libstdc++.so.6
    "$builds/release/tools/clview" devices &&
        run_tests release --label-regex 'device|example' "${@:2}"
)

build release
failed=()
for name in "${names[@]}"; do
    say "Testing on $name"
    test_on "$name" "$@" || failed+=("$name")
done
((${#failed[@]} == 0)) || die "tests failed on: ${failed[*]}"
