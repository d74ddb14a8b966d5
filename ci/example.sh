#!/usr/bin/env bash
# Builds clview and runs the main example. Arguments go to examples/hillshade.c.
. "$(dirname "$0")/common.sh"

configure example -DBUILD_TESTING=OFF
cmake --build "$builds/example" -j "$jobs" --target hillshade >&2
"$builds/example/examples/hillshade" "$@"
