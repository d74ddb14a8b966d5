#!/usr/bin/env bash
# pack.sh [FOLDER]: packs the tests, the examples, the tool, the benchmark and their libraries into
# a new folder (default build/pack) that runs on a host with nothing but a GPU driver.
. "$(dirname "$0")/common.sh"

limit_megabytes=60
pack=${1:-$builds/pack}
[[ $# -gt 0 ]] || rm -rf "$pack"
[[ ! -e $pack ]] || die "$pack already exists"
need xz-utils
build release
release=$builds/release

mkdir -p "$pack"/{bin,tests,examples,bench,lib/fallback}
install --strip "$release"/tools/{clview,clview-bench} "$pack/bin"
# MPI can't be packed, and host tests would say nothing about the device.
for source in "$root"/tests/*/test_*.c "$root"/examples/*.c; do
    name=$(basename "$source" .c) folder=${source#"$root"/}
    [[ $name == *mpi* || $name == test_host_* ]] ||
        install --strip "$release/${folder%%/*}/$name" "$pack/${folder%%/*}"
done
install --strip "$release/tests/huge_array" "$pack/bin"
cp -r "$release/tests/locales" "$pack"
cp "$root"/tools/bench/{*.py,requirements.txt} "$pack/bench"
install "$root/ci/pack-run.sh" "$pack/run"

ldd "$pack"/{bin,tests,examples}/* | awk '$2 == "=>" { print $1, $3 }' | sort -u | while read -r name path; do
    case $name in
    libc.so.* | libm.so.* | libdl.so.* | libpthread.so.* | librt.so.*) ;; # the driver needs the host's
    libstdc++.so.* | libgcc_s.so.*) install --strip "$path" "$pack/lib/fallback/$name" ;;
    *) install --strip "$path" "$pack/lib/$name" ;;
    esac
done

# Each test holds a copy of the library, which one archive with a long window stores once.
tar --create --directory "$pack" --remove-files tests | xz -1 --lzma2=preset=1,dict=32MiB >"$pack/tests.tar.xz"

megabytes=$(du --summarize --block-size=MB "$pack" | grep -o '^[0-9]*')
((megabytes < limit_megabytes)) || die "$pack takes $megabytes MB; the limit is $limit_megabytes"
say "$pack takes $megabytes MB. Copy it to the host, and start its ./run there."
