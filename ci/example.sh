#!/usr/bin/env bash
# Builds clview and runs the main example. Arguments go to examples/hillshade.c.
. "$(dirname "$0")/common.sh"

build_targets hillshade
"$builds/release/examples/hillshade" "$@"
