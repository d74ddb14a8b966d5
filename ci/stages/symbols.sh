#!/usr/bin/env bash
# Holds the symbols of both libraries, and the functions in the headers, to ci/stages/symbols.txt.
# With --update, rewrites that list from the shared library.
. "$(dirname "$0")/../common.sh"

build_targets clview clview_static
export LC_ALL=C
list=$root/ci/stages/symbols.txt

defined() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

declared() {
    cat "$root"/include/clview/*.h | tr '\n' ' ' | grep -oP '(?<!define )CLV_API [^(;]*?\Kclv_\w+(?=\()' | sort
}

[[ ${1:-} != --update ]] || defined --dynamic "$builds/release/libclview.so" >"$list"
if grep -v '^clv_' "$list"; then
    die "only clv_* symbols may be exported"
fi
defined --dynamic "$builds/release/libclview.so" | diff -u --label listed --label shared "$list" -
defined "$builds/release/libclview.a" | diff -u --label listed --label static "$list" -
declared | diff -u --label listed --label declared "$list" -
say "$(wc -l <"$list") symbols, as listed"
