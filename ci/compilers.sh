#!/usr/bin/env bash
# Builds with the compilers that CI does not use, with warnings as errors: everything with Clang, and
# the library and the tool for aarch64 with GCC and with Clang. Those two then run the tests that need
# no OpenCL driver, under QEMU. Arguments choose among clang, aarch64-gcc and aarch64-clang.
. "$(dirname "$0")/common.sh"
. "$root/ci/unpack.sh"

triple=aarch64-linux-gnu
sysroot=$builds/aarch64-sysroot
emulated=(choice containers footprints fusion maps npy_header os pair_order)

make_sysroot() {
    local packages link
    mapfile -t packages < <(with_dependencies bookworm:arm64 libc6-dev ocl-icd-opencl-dev libclblast-dev \
        libzip-dev libxxhash-dev libutf8proc-dev libpng-dev libdlpack-dev librandom123-dev libvkfft-dev \
        uthash-dev check)
    unpack bookworm:arm64 "$sysroot" "${packages[@]}"
    # Absolute paths would lead out of the folder.
    find "$sysroot" -lname '/*' | while read -r link; do
        ln -sfnr "$sysroot$(readlink "$link")" "$link"
    done
    sed -i "s|\([\";]\)/usr/|\1$sysroot/usr/|g" "$sysroot/usr/lib/$triple"/cmake/CLBlast/CLBlastConfig*.cmake
    touch "$sysroot/complete"
}

# for_aarch64 NAME [CMAKE OPTION...]
for_aarch64() {
    need "gcc-$triple" libc6-dev-arm64-cross qemu-user
    [[ -e $sysroot/complete ]] || make_sysroot
    PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triple/pkgconfig:$sysroot/usr/share/pkgconfig \
        configure "$@" -DCLVIEW_WERROR=ON -DCLVIEW_BUILD_EXAMPLES=OFF -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$sysroot" \
        -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;$sysroot" -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined
    cmake --build "$builds/$1" -j "$jobs" --target clview clview_static clview_tool "${emulated[@]/#/test_host_}"
    run_tests "$1" -R "^test_host_($(IFS='|' && echo "${emulated[*]}"))\$"
}

(($#)) || set -- clang aarch64-gcc aarch64-clang
for name in "$@"; do
    say "$name"
    # Clang's warnings don't depend on optimisation, so its builds go without. Some of GCC's do.
    clang=(-DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None)
    case $name in
    clang)
        need clang
        build "$name" "${clang[@]}" -DCLVIEW_WERROR=ON
        ;;
    aarch64-gcc) for_aarch64 "$name" -DCMAKE_C_COMPILER="$triple-gcc" ;;
    aarch64-clang)
        need clang
        for_aarch64 "$name" "${clang[@]}" -DCMAKE_C_COMPILER_TARGET="$triple"
        ;;
    *) die "there is no compiler '$name'; give clang, aarch64-gcc or aarch64-clang" ;;
    esac
done
