#!/usr/bin/env bash
# Compiles the kernels that the tests generate under the GPU schedule for AMD and NVIDIA.
#   ci/offline.sh          leaves out the seeded random tests, which make over half of the kernels
#   ci/offline.sh --all    takes those too
. "$(dirname "$0")/common.sh"

[[ $* == "" || $* == --all ]] || die "usage: ci/offline.sh [--all]"
# The first builds wider vectors than any GPU is given. The next two repeat tiny_families.
skipped='tiny_lanes|faults|threads'
(($#)) || skipped+='|tiny_model|tiny_grad_random'

build release
make_scratch
CLVIEW_DUMP_KERNELS=$scratch run_tests release --tests-regex '\.gpu$' --exclude-regex "$skipped"
"$root/ci/compile-for-gpus.sh" "$scratch"
