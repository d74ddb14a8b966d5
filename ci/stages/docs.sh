#!/usr/bin/env bash
# Generates the API reference, and checks the manual's list of functions, programs and links.
# With --update, it only rewrites the list of functions.
. "$(dirname "$0")/../common.sh"

need python3
configure release
build_targets clview clview_tool list_functions
cd "$root"
export XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off

# The list needs a few dozen tiny kernels, which Oclgrind builds fastest.
CLVIEW_DEVICE=0 oclgrind "$builds/release/tests/list_functions" >"$builds/function-list.md"
if [[ ${1-} == --update ]]; then
    cp "$builds/function-list.md" docs/function-list.md
    exit
fi
diff -u docs/function-list.md "$builds/function-list.md" ||
    die "the list of functions is out of date; run ci/stages/docs.sh --update"

ci/docs.sh
/usr/bin/python3 ci/stages/check_docs.py "$builds/release"
