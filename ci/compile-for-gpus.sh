#!/usr/bin/env bash
# Compiles kernels for AMD and NVIDIA GPUs, with no GPU or driver.
#   ci/compile-for-gpus.sh FOLDER [N]    one that CLVIEW_DUMP_KERNELS has filled
# With N, every Nth kernel is compiled, and the rest are only parsed.
# Beside each NAME.cl it leaves NAME.gfx90a.s, NAME.gfx1030.s and NAME.ptx, and, where CUDA's ptxas
# is installed, its report of registers and spills on sm_90 as NAME.sm_90.txt.
. "$(dirname "$0")/common.sh"

[[ $# -le 2 && -d ${1-} && ${2-1} -gt 0 ]] || die "usage: ci/compile-for-gpus.sh FOLDER [N]"
shopt -s nullglob
kernels=("$1"/*.cl)
((${#kernels[@]})) || die "$1 holds no kernels"

need clang-15 rocm-device-libs libclc-15
amd_library=$(dirname "$(dpkg -L rocm-device-libs | grep '/ocml\.bc$')")
nvidia_library=$(dpkg -L libclc-15 | grep '/nvptx64--nvidiacl\.bc$')
ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas) || say "There is no ptxas; stopping at PTX"

# NVIDIA's driver has 64-bit atomics and libclc doesn't, so clang's own stand in.
stand_ins="-Datom_cmpxchg=__sync_val_compare_and_swap -Datom_add=__sync_fetch_and_add -Datom_xchg=__sync_swap"

compile() {
    local name=${1%.cl} gpu
    local clang=(clang-15 -x cl -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -O3 -w -S "$1"
        -DHAS_SUB_GROUPS -DHAS_FLOAT_ATOMICS -DHAS_DOUBLE_ATOMICS)
    for gpu in gfx90a gfx1030; do
        "${clang[@]}" -target amdgcn-amd-amdhsa -mcpu="$gpu" --rocm-device-lib-path="$amd_library" \
            -o "$name.$gpu.s" || return
    done
    # shellcheck disable=SC2086 # several options, in a string so that it can be exported
    "${clang[@]}" -target nvptx64-unknown-nvidiacl -march=sm_80 $stand_ins \
        -Xclang -mlink-builtin-bitcode -Xclang "$nvidia_library" -o "$name.ptx" || return
    [[ -z $ptxas ]] || "$ptxas" -v -arch=sm_90 "$name.ptx" -o /dev/null 2>"$name.sm_90.txt" ||
        ! cat "$name.sm_90.txt" >&2
}

if ((${2-1} > 1)); then
    say "Parsing ${#kernels[@]} kernels for AMD and NVIDIA"
    for target in amdgcn-amd-amdhsa nvptx64-unknown-nvidiacl; do
        # shellcheck disable=SC2086
        printf '%s\0' "${kernels[@]}" | xargs -0 -n 64 -P "$jobs" clang-15 -x cl -cl-std=CL1.2 \
            -target "$target" -nogpulib $stand_ins -w -fsyntax-only || die "some kernels did not parse"
    done
    mapfile -t kernels < <(printf '%s\n' "${kernels[@]}" | sed -n "1~$2p")
fi

export -f compile
export stand_ins amd_library nvidia_library ptxas
say "Compiling ${#kernels[@]} kernels for gfx90a, gfx1030 and NVIDIA"
# shellcheck disable=SC2016
printf '%s\0' "${kernels[@]}" |
    xargs -0 -n 1 -P "$jobs" bash -c 'compile "$0" || ! echo "failed: $0" >&2' ||
    die "some kernels did not compile"
