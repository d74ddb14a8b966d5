#!/usr/bin/env bash
# Builds and runs an application outside the checkout, in C and C++, in each way that clview can be
# consumed: find_package, pkg-config, FetchContent and the .deb. Then tries the offline pack.
. "$(dirname "$0")/../common.sh"

need git file dpkg-dev
build_targets all
make_scratch
export XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off
cp -r "$root/ci/stages/consumer" "$scratch/consumer"
cd "$scratch"

# with_cmake NAME [CMAKE OPTION...]
with_cmake() {
    say "$1"
    cmake -S consumer -B "$1" -G Ninja --log-level=WARNING -DLIBRARY=clview::clview "${@:2}"
    cmake --build "$1" -j "$jobs"
    "$1/in_c"
    "$1/in_cxx"
}

# Moved after installation, so that no file can rely on its first place.
cmake --install "$builds/release" --prefix "$scratch/first" >/dev/null
mv first prefix
prefix/bin/clview --version
with_cmake find_package -DCMAKE_PREFIX_PATH="$scratch/prefix"
with_cmake find_package_static -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCOMPONENTS=static \
    -DLIBRARY=clview::clview_static

say "pkg-config"
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name clview.pc)")
export PKG_CONFIG_PATH
read -ra shared < <(pkg-config --cflags --libs clview)
read -ra static < <(pkg-config --cflags --libs --static clview | sed 's/-lclview/-l:libclview.a/')
for compiler in "cc -std=c11 -x c" "c++ -std=c++11 -x c++"; do
    read -ra compile <<<"$compiler -Wall -Wextra -Wpedantic -Werror"
    "${compile[@]}" consumer/main.c -o with_shared "${shared[@]}"
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir clview) ./with_shared
    "${compile[@]}" consumer/main.c -o with_static "${static[@]}"
    ./with_static
    for header in prefix/include/clview/*.h; do
        "${compile[@]}" -fsyntax-only -Iprefix/include "$header"
    done
done

# A repository of the working tree, so that changes not yet committed are tested too.
git init --quiet --initial-branch=main repository
cp -r "$root"/{CMakeLists.txt,LICENSE,cl_kernels,cmake,examples,include,lib,tests,tools} repository
git -C repository add .
git -C repository -c user.name=ci -c user.email=ci@localhost -c commit.gpgsign=false commit --quiet -m snapshot
with_cmake fetch_content -DCLVIEW_URL="file://$scratch/repository"
for folder in tests examples tools; do
    [[ ! -e fetch_content/_deps/clview-build/$folder ]] || die "FetchContent built clview's $folder"
done

(cd "$builds/release" && cpack -B "$scratch/package")
dpkg-deb --field package/*.deb Depends | grep libclblast || die "the .deb does not list its libraries"
dpkg-deb --extract package/*.deb unpacked
unpacked/usr/bin/clview --version
with_cmake deb -DCMAKE_PREFIX_PATH="$scratch/unpacked/usr"

"$root/ci/pack.sh" "$scratch/pack"
pack/run hillshade
