#!/usr/bin/env bash
# Formatters, linters and type checks, on all code.
. "$(dirname "$0")/../common.sh"

need clang-format-14 clang-tidy-14 shellcheck libopenmpi-dev openmpi-bin
python_env
configure release
cd "$root"
folders=(ci cl_kernels examples include lib tests tools)

say "clang-format"
find "${folders[@]}" \( -name '*.[ch]' -o -name '*.cl' -o -name '*.cpp' \) -print0 |
    xargs -0 clang-format-14 --dry-run --Werror

say "shellcheck"
shellcheck --external-sources --source-path=SCRIPTDIR ci/*.sh ci/stages/*.sh .ci/run

say "ruff and mypy"
"$python" -m ruff check "${folders[@]}"
"$python" -m ruff format --check "${folders[@]}"
# Each folder's scripts import one another, and are checked together.
find "${folders[@]}" -name '*.py' -printf '%h\n' | sort -u | xargs -n 1 "$python" -m mypy

say "the direction of includes"
"$python" ci/stages/check_includes.py

say "circles of calls"
build_targets clview
"$python" ci/stages/check_calls.py "$builds/release"

say "clang-tidy"
# windows.sh checks lib/os/windows*.c, which need mingw's headers.
find examples lib tests tools -name '*.c' ! -path 'lib/os/windows*' -print0 |
    xargs -0 -n 4 -P "$jobs" clang-tidy-14 --quiet -p "$builds/release" 2> >(grep -v 'warnings\? generated' >&2)
