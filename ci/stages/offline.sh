#!/usr/bin/env bash
# Compiles the kernels that the tests generate under the GPU schedule for AMD and NVIDIA.
#   ci/stages/offline.sh          parses those of the quick tests, and compiles every eighth
#   ci/stages/offline.sh --all    compiles those of every test
. "$(dirname "$0")/../common.sh"

[[ $* == "" || $* == --all ]] || die "usage: ci/stages/offline.sh [--all]"
build release
make_scratch
# It builds wider vectors than any GPU is given.
chosen=(--tests-regex '\.gpu$' --exclude-regex tiny_lanes)
(($#)) || chosen+=(--label-regex tiny --label-exclude slow)
CLVIEW_DUMP_KERNELS=$scratch run_tests release "${chosen[@]}"
"$root/ci/compile-for-gpus.sh" "$scratch" $(($# ? 1 : 8))
