#!/usr/bin/env bash
# The ./run of a folder made by ci/pack.sh.
#   ./run            lists the devices; runs the self-test, the tests, the examples and clview bench
#   ./run --all      adds the tiny tests, which build thousands of kernels
#   ./run COMMAND    runs one command with the packed libraries, as in: ./run clview selftest
set -uo pipefail
pack=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tar --extract --file "$pack/tests.tar.xz" --directory "$scratch" || exit

export PATH=$pack/bin:$scratch/tests:$pack/examples:$PATH CK_FORK=no
export LD_LIBRARY_PATH=$pack/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# A driver may need the host's newer C++ runtime, so ours is used only if that one won't do.
if [[ $(ldd "$pack/bin/clview" 2>&1) == *"not found"* ]]; then
    LD_LIBRARY_PATH=$pack/lib/fallback:$LD_LIBRARY_PATH
fi

# Containers often have NVIDIA's OpenCL library without the file that registers it.
if [[ -z ${OCL_ICD_VENDORS:-} && $(PATH=$PATH:/sbin ldconfig -p) == *libnvidia-opencl.so.1* ]] &&
    ! grep -qrs nvidia /etc/OpenCL/vendors; then
    export OCL_ICD_VENDORS=$scratch/vendors/
    mkdir "$OCL_ICD_VENDORS"
    echo libnvidia-opencl.so.1 >"$OCL_ICD_VENDORS/nvidia.icd"
fi

if [[ $# -gt 0 && $* != --all ]]; then
    "$@"
    exit
fi

clview devices || exit
cd "$scratch" || exit
failures=0
clview selftest || failures=$((failures + 1))
for program in "$scratch"/tests/* "$pack"/examples/*; do
    [[ $# -gt 0 || $program != */test_tiny_* ]] || continue
    if CLVIEW_CACHE=off LOCPATH=$pack/locales "$program" >log 2>&1; then
        echo "passed  ${program##*/}"
    else
        echo "FAILED  ${program##*/}"
        tail -n 30 log
        failures=$((failures + 1))
    fi
done
clview bench || failures=$((failures + 1))
echo "$failures failed"
((failures == 0))
