# shellcheck shell=bash
# Sourced by windows.sh. Makes a prefix with what clview needs, for mingw-w64. Debian has only zlib
# ready made, so the small libraries are built from its source packages, without optimisation.

triple=x86_64-w64-mingw32
mingw_cc=$triple-gcc-posix
cross_options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_C_COMPILER="$mingw_cc"
    -DCMAKE_BUILD_TYPE=None)

# fetch_sources PACKAGE...: unpacks each into a folder of its name, here.
fetch_sources() {
    local package
    private_apt bookworm:source source --download-only --tar-only "$@" >/dev/null
    for package in "$@"; do
        mkdir "$package"
        tar -xf "$package"_*.orig.tar.?z -C "$package" --strip-components=1
    done
}

# describe PREFIX NAME FLAGS LIBRARIES: writes the library's file for pkg-config.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: 0\nCflags: -I%s/include %s\nLibs: -L%s/lib %s\n' \
        "$2" "$2" "$1" "$3" "$1" "$4" >"$1/lib/pkgconfig/$2.pc"
}

# archive PREFIX NAME [OPTION...] SOURCE...
archive() (
    mkdir "$2.objects"
    cd "$2.objects" || exit
    "$mingw_cc" -w -c "${@:3}"
    "$triple-ar" rcs "$1/lib/$2.a" ./*.o
)

# by_cmake FOLDER TARGET [OPTION...]: builds one target in FOLDER/build.
by_cmake() {
    cmake -S "$1" -B "$1/build" -G Ninja -Wno-dev --log-level=ERROR "${cross_options[@]}" \
        -DCMAKE_C_FLAGS=-w -DCMAKE_FIND_ROOT_PATH="/usr/$triple" "${@:3}" >/dev/null
    cmake --build "$1/build" --target "$2" >/dev/null
}

build_libzip() {
    by_cmake libzip zip -DBUILD_{SHARED_LIBS,TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
        -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA}=OFF
    cp libzip/lib/zip.h libzip/build/zipconf.h "$1/include"
    cp libzip/build/lib/libzip.a "$1/lib"
    describe "$1" libzip -DZIP_STATIC "-lzip -lz"
}

build_the_rest() {
    by_cmake check check -DBUILD_TESTING=OFF
    cp check/build/src/check.h check/build/check_stdint.h "$1/include"
    cp check/build/src/libcheck.a "$1/lib"
    describe "$1" check "" -lcheck

    cp libpng1.6/scripts/pnglibconf.h.prebuilt libpng1.6/pnglibconf.h
    rm libpng1.6/pngtest.c
    archive "$1" libpng "$PWD"/libpng1.6/png*.c
    archive "$1" libxxhash "$PWD/xxhash/xxhash.c"
    archive "$1" libutf8proc -DUTF8PROC_STATIC "$PWD/utf8proc/utf8proc.c"
    cp libpng1.6/png{,conf,libconf}.h xxhash/xxhash.h utf8proc/utf8proc.h "$1/include"
    describe "$1" libpng "" "-lpng -lz"
    describe "$1" libxxhash "" -lxxhash
    describe "$1" libutf8proc -DUTF8PROC_STATIC -lutf8proc
}

# import_library DLL OPTION FILE: what a linker needs to call the DLL, whose functions are those of
# Linux's build of the same library.
import_library() {
    {
        echo EXPORTS
        nm --dynamic --defined-only --without-symbol-versions "$(cc -print-file-name="lib$1.so")" |
            awk '$2 == "T" && $3 ~ /^(cl[A-Z]|CLBlast)/ { print $3 }'
    } >"$1.def"
    "$triple-dlltool" --input-def "$1.def" --dllname "$1.dll" "$2" "$3"
}

# Wine has its own OpenCL.dll. CLBlast takes many minutes to build, so there is no clblast.dll: it
# would be loaded at its first call, and nothing here makes one.
import_dlls() {
    import_library OpenCL --output-lib "$1/lib/libOpenCL.dll.a"
    import_library clblast --output-delaylib "$1/lib/libclblast.a"
    mkdir -p "$1/lib/cmake/CLBlast"
    cat >"$1/lib/cmake/CLBlast/CLBlastConfig.cmake" <<END
add_library(clblast STATIC IMPORTED)
set_target_properties(clblast PROPERTIES IMPORTED_LOCATION "$1/lib/libclblast.a")
END
}

# make_windows_prefix PREFIX: works in the current folder, which must be empty.
make_windows_prefix() {
    mkdir -p "$1/include" "$1/lib/pkgconfig"
    # These headers are the same on every system.
    cp -rL /usr/include/{CL,dlpack,Random123,clblast_c.h,uthash.h,utlist.h,vkFFT.h} "$1/include"
    fetch_sources libzip libpng1.6 xxhash utf8proc check
    build_libzip "$1" &
    local libzip=$!
    build_the_rest "$1"
    import_dlls "$1"
    wait "$libzip"
}
