#!/usr/bin/env bash
# Cross-builds the libraries and the tool for Windows with mingw-w64, runs them under Wine, and checks
# the public headers in the dialect of MSVC.
. "$(dirname "$0")/../common.sh"
. "$root/ci/unpack.sh"
. "$root/ci/stages/windows_libraries.sh"

need "${build_packages[@]}" gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 clang-14 clang-tidy-14
make_scratch
prefix=$builds/windows-prefix
built=$builds/windows

# Wine reads the names of files in this locale.
export LC_ALL=C.UTF-8 WINEPREFIX=$scratch/wine WINEDEBUG=-all
# Without its debugger, a program that crashes ends instead of waiting.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
# The DLLs of mingw and zlib lie here.
WINEPATH="$(dirname "$("$mingw_cc" -print-libgcc-file-name)");/usr/$triple/lib"
export WINEPATH XDG_CACHE_HOME=$builds/cache
unset DISPLAY

if [[ ! $prefix/complete -nt $root/ci/stages/windows_libraries.sh ]]; then
    say "the libraries that clview needs"
    rm -rf "$prefix" "$built"
    mkdir "$scratch/sources"
    (cd "$scratch/sources" && make_windows_prefix "$prefix")
    touch "$prefix/complete"
fi

say "clview"
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
cross_options+=(-G Ninja --log-level=WARNING -DCMAKE_CROSSCOMPILING_EMULATOR=wine
    -DCMAKE_FIND_ROOT_PATH="$prefix;/usr/$triple" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY")
cmake -S "$root" -B "$built" "${cross_options[@]}" -DCLVIEW_WERROR=ON -DCLVIEW_BUILD_EXAMPLES=OFF \
    -DCLVIEW_TEST_CACHE="$builds/cache"
cmake --build "$built" -j "$jobs"
clang-tidy-14 --quiet "$root"/lib/os/windows*.c -- --target="$triple" -std=c11 -D_GNU_SOURCE -I"$root/lib" \
    2> >(grep -v 'warnings\? generated' >&2)
"$triple-objdump" -p "$built/bin/libclview.dll" | awk '/^\t\[ *[0-9]+\] [a-zA-Z_][^ ]*$/ { print $NF }' |
    LC_ALL=C sort | diff -u --label listed --label exported "$root/ci/stages/symbols.txt" -

say "the tests that need no device"
# One server for all that follows. Otherwise the first test would start it, and hold ctest's pipe open.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill; rm -rf "$scratch"' EXIT
wine wineboot >"$scratch/wineboot.log" 2>&1 || die "Wine did not start: $(cat "$scratch/wineboot.log")"
run_tests windows

# Wine passes OpenCL calls on to this machine's driver. There is no clblast.dll to call.
export CLVIEW_PRODUCTS=generated CLVIEW_DEVICE=cpu
cmake --install "$built" --prefix "$scratch/installed" >/dev/null
cd "$scratch/installed/bin"

say "an application, with the DLL and with the static library"
export PKG_CONFIG_PATH=$scratch/installed/lib/pkgconfig
read -ra shared < <(pkg-config --cflags --libs clview)
read -ra static < <(pkg-config --cflags --libs --static clview libzip | sed 's/-lclview/-l:libclview.a/')
"$mingw_cc" -std=c11 -Wall -Wextra -Wpedantic -Werror "$root/ci/stages/consumer/main.c" -o shared.exe "${shared[@]}"
"$mingw_cc" -std=c11 -Wall -Wextra -Wpedantic -Werror "$root/ci/stages/consumer/main.c" -o ../static.exe "${static[@]}"
wine shared.exe
wine ../static.exe

say "the tool, with names that no one code page has"
mkdir "é 数据"
printed=$(wine clview.exe run 'λ = arange(10.0, 14.0); print("ñ", sum(λ) / 8)' -o "λ=é 数据/Ж.npy" -o "λ=é 数据/𝛑.npz")
[[ $printed == "ñ 5.75" ]] || die "the tool printed '$printed'"
[[ $(echo "é 数据"/*) == "é 数据/Ж.npy é 数据/𝛑.npz" ]] || die "the tool saved $(echo "é 数据"/*)"
# The header ends in a line feed, which a stream of text would double.
wine clview.exe run 'z.λ' "z=é 数据/𝛑.npz" -o /dev/stdout | cmp - "é 数据/Ж.npy"
compgen -G "$WINEPREFIX/drive_c/users/*/AppData/Local/clview/*.bin" >/dev/null || die "no kernel was cached"

# MSVC does not run here. Clang takes its dialect, with the macros of GCC and Clang undefined and
# their keywords made errors. Of Microsoft's own headers, only stdio.h has no counterpart in Clang's.
say "the public headers, as MSVC would see them"
mkdir "$scratch/msvc"
printf '%s\n' 'typedef struct _iobuf FILE;' 'extern FILE *stderr;' \
    'int printf(const char *, ...), fprintf(FILE *, const char *, ...);' >"$scratch/msvc/stdio.h"
for language in "c -std=c11" "c++ -std=c++14"; do
    read -ra dialect <<<"-x $language"
    clang-14 --target=x86_64-pc-windows-msvc -fsyntax-only -ffreestanding -nostdlibinc -mno-sse -mno-mmx \
        -U__GNUC__ -U__clang__ -D__attribute__=@ -D__extension__=@ -D__typeof__=@ \
        -Wall -Wextra -Wpedantic -Werror -Wno-keyword-macro -Wno-gnu-anonymous-struct -Wno-nested-anon-types \
        -isystem "$scratch/msvc" -isystem "$prefix/include" -I"$root/include" \
        "${dialect[@]}" "$root"/include/clview/*.h "$root/ci/stages/consumer/main.c"
done
