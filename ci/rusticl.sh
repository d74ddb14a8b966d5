#!/usr/bin/env bash
# Runs the tests on Mesa's rusticl, a GPU driver whose llvmpipe device needs no GPU. It is not a
# stage of CI. Mesa comes from Debian's sid, into build/rusticl.
#   ci/rusticl.sh [OPTION...]         the device tests and the examples; options go to ctest
#   ci/rusticl.sh --run COMMAND...    any other program, such as build/release/tools/clview selftest
. "$(dirname "$0")/common.sh"
. "$(dirname "$0")/unpack.sh"

mesa=$builds/rusticl/root libclc=$builds/rusticl/libclc

on_rusticl() {
    OCL_ICD_VENDORS=$mesa/etc/OpenCL/vendors/ RUSTICL_ENABLE=llvmpipe CLVIEW_DEVICE=llvmpipe \
        XDG_CACHE_HOME=$builds/cache over_usr "$libclc/usr:$mesa/usr" "$@"
}

if [[ ! -e $mesa/versions ]]; then
    packages=$(with_dependencies sid mesa-opencl-icd)
    # shellcheck disable=SC2086
    unpack sid "$mesa" $packages
fi
# With libclc 22, which Mesa's package depends on, no kernel that calls fma links.
[[ -e $libclc/versions ]] || unpack sid "$libclc" libclc-19

if [[ ${1-} == --run ]]; then
    (($# > 1)) || die "usage: ci/rusticl.sh --run COMMAND..."
    on_rusticl "${@:2}"
else
    build release
    # The CPU schedule's wide vectors can crash Mesa's compiler, and clview never picks it there.
    on_rusticl ctest --test-dir "$builds/release" -j "$jobs" --output-on-failure --no-tests=error \
        --label-regex 'device|example' --exclude-regex '\.cpu$' "$@"
fi
