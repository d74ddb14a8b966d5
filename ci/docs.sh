#!/usr/bin/env bash
# Generates the API reference into build/reference, and checks the manual's programs and links.
. "$(dirname "$0")/common.sh"

need doxygen python3
build_targets clview
cd "$root"
CLVIEW_REFERENCE=$builds/reference doxygen docs/Doxyfile
say "The reference is at $builds/reference/index.html"
XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off /usr/bin/python3 ci/check_docs.py "$builds/release"
