#!/usr/bin/env bash
# Compiles kernels with NVIDIA's, AMD's and Intel's own OpenCL compilers, with no GPU. It is not a
# stage of CI. The compilers come from Debian's sid, NVIDIA's from non-free, into build/vendors.
#   ci/vendors.sh FOLDER|FILE... [OPTION...]    kernels from CLVIEW_DUMP_KERNELS=FOLDER
# A rejection fails. A kernel that was accepted is remembered, and is not compiled again.
#   --every N         takes every Nth kernel of each folder
#   --targets LIST    in place of sm_90,gfx942,gfx1201,pvc; others are sm_61, gfx1030 and bmg
#   --no-spills       a spill or scratch memory fails too
#   --listings        prints each kernel's figures, and leaves its code in NAME.TARGET.txt
# CLVIEW_VENDORS_DIR names another place for the compilers, so that checkouts can share them.
. "$(dirname "$0")/common.sh"
. "$root/ci/unpack.sh"

export VENDORS_ROOT=${CLVIEW_VENDORS_DIR:-$builds/vendors}/root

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

[[ -e $VENDORS_ROOT/versions ]] || fetch_compilers
check_kernels "$@"
