#!/usr/bin/env bash
# Generates the API reference, and checks the manual's programs and links.
. "$(dirname "$0")/../common.sh"

need python3
build_targets clview
cd "$root"
ci/docs.sh
XDG_CACHE_HOME=$builds/cache CLVIEW_CACHE=off /usr/bin/python3 ci/stages/check_docs.py "$builds/release"
