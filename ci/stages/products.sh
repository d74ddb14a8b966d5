#!/usr/bin/env bash
# Checks CLBlast's kernels with the parameters that GPUs get, on PoCL posing as each card.
#   ci/stages/products.sh               the cards whose parameters are faulty in the most different ways
#   ci/stages/products.sh --all         one card for each kind of parameter set
#   ci/stages/products.sh CARD:TYPE...  those of tests/pose/cards.c, as in rtx2060:float64
. "$(dirname "$0")/../common.sh"

few=(
    rtx2060:float64    # GEMMK=1, with a tile that is not square
    broadwell:float32  # GEMMK=1, square, with an inner tile that breaks the batched routine
    rx6800xt:complex64 # GEMMK=1 in CLBlast 1.5.3, and AMD's staggered groups
)
others=(
    skylake:float32 titan-rtx:float64 # GEMMK=1, with the tile long in either direction
    v100:complex128 xeon:float64      # GEMMK=1, square; a CPU can have it too
    rtx4090:float64 arc-a770:float32  # GEMMK=1 in later versions of CLBlast
    a100:float32 rx6800xt:float32     # GEMMK=0, as tuned for each vendor
    mali:float32 adreno:float32       # CLBlast's own preprocessor, and its fences
    unknown:complex128                # the defaults
)
cases=("$@")
(($#)) || cases=("${few[@]}")
[[ ${1:-} != --all ]] || cases=("${few[@]}" "${others[@]}")

configure release
cmake --build "$builds/release" -j "$jobs" --target posed_products >&2
export CLVIEW_DEVICE=Portable CLVIEW_CACHE=off XDG_CACHE_HOME=$builds/cache
# shellcheck disable=SC2016
printf '%s\n' "${cases[@]}" | xargs -P "$jobs" -I '{}' bash -c '
    log=$(POSE=${1%:*} POSE_TYPE=${1#*:} "$0" 2>&1) && echo "passed $1 in $SECONDS s" && exit
    printf "FAILED %s\n%s\n" "$1" "$log"
    exit 1' "$builds/release/tests/posed_products" '{}'
