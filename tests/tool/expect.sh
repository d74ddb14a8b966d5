# What the tests of the tool share. A script sets `tool`, sources this, and ends with `finish`.
# shellcheck shell=bash
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
failures=0

complain() {
    printf 'line %s: %s\n' "${BASH_LINENO[1]}" "$1"
    cat stdout stderr
    failures=$((failures + 1))
}

# expect STATUS WORDS ARGUMENT...: the words are on stdout for status 0, else on stderr alone.
expect() {
    "${tool:?}" "${@:3}" >stdout 2>stderr
    local status=$? stream=stdout
    (($1 == 0)) || stream=stderr
    if ((status != $1)) || [[ $(<$stream) != *"$2"* || ($1 != 0 && -s stdout) ]]; then
        complain "wanted status $1 and '$2', got status $status"
    fi
}

check() {
    "$@" || complain "failed: $*"
}

finish() {
    exit $((failures > 0))
}
