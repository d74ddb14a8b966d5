#!/usr/bin/env bash
# Runs the device tests on PoCL with a GPU's schedule and limits: groups of 256 and 1 GiB of memory.
. "$(dirname "$0")/../common.sh"

build release
export CLVIEW_DEVICE=Portable POCL_MAX_WORK_GROUP_SIZE=256 POCL_MEMORY_LIMIT=1
run_tests release --label-regex device --tests-regex '\.gpu$' "$@"
