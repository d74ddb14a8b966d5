#!/usr/bin/env bash
# Fuzzes the formula and .npy parsers under ASan and UBSan.
#   ci/fuzz.sh [SECONDS]    for each parser; 20 unless given
# The inputs found so far, and any that crash, stay in build/fuzz.
# shellcheck source=ci/common.sh
. "$(dirname "$0")/common.sh"

need clang libclang-rt-dev
configure fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
cmake --build "$builds/fuzz" -j "$jobs" --target fuzz_formula fuzz_npy >&2

cd "$builds/fuzz"
for parser in formula npy; do
    say "Fuzzing the $parser parser"
    mkdir -p "corpus_$parser"
    "tests/fuzz_$parser" -max_total_time="${1:-20}" -max_len=1024 -timeout=10 -verbosity=0 \
        -print_final_stats=1 -dict="$root/tests/fuzz/$parser.dict" "corpus_$parser"
done
