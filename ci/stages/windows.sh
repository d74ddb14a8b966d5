#!/usr/bin/env bash
# Cross-builds the libraries and the tool for Windows with mingw-w64, and runs them under Wine.
# Arguments go to ctest.
. "$(dirname "$0")/../common.sh"
. "$root/ci/stages/windows_libraries.sh"

need "${build_packages[@]}" gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 clang-14 clang-tidy-14
make_scratch
prefix=$builds/windows-prefix
built=$builds/windows

# Wine reads the names of files in this locale, and finds mingw's own DLLs on this path.
export LC_ALL=C.UTF-8 WINEPREFIX=$builds/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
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
    -DCMAKE_FIND_ROOT_PATH="$prefix;/usr/$triple" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY)
cmake -S "$root" -B "$built" "${cross_options[@]}" -DCLVIEW_WERROR=ON -DCLVIEW_BUILD_EXAMPLES=OFF \
    -DCLVIEW_TEST_CACHE="$builds/cache"
cmake --build "$built" -j "$jobs"
clang-tidy-14 --quiet "$root/lib/os/windows.c" -- --target="$triple" -std=c11 -D_GNU_SOURCE -I"$root/lib" \
    2> >(grep -v 'warnings\? generated' >&2)
"$triple-objdump" -p "$built/bin/libclview.dll" | awk '/^\t\[ *[0-9]+\] [a-zA-Z_][^ ]*$/ { print $NF }' |
    LC_ALL=C sort | diff -u --label listed --label exported "$root/ci/stages/symbols.txt" -

say "the tests that need no device"
# One server for all that follows. Otherwise the first test would start it, and hold ctest's pipe open.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill; rm -rf "$scratch"' EXIT
wine wineboot >"$scratch/wineboot.log" 2>&1 || die "Wine did not start: $(cat "$scratch/wineboot.log")"
run_tests windows "$@"
