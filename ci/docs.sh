#!/usr/bin/env bash
# Generates the API reference into build/reference.
. "$(dirname "$0")/common.sh"

need doxygen
mkdir -p "$builds"
cd "$root"
CLVIEW_REFERENCE=$builds/reference doxygen docs/Doxyfile
say "The reference is at $builds/reference/index.html"
