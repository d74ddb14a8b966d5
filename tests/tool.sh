#!/usr/bin/env bash
# Tests of the clview tool, run as a user would.
#   tests/tool.sh PATH_TO_CLVIEW VERSION
set -u
tool=$(realpath "$1")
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
    "$tool" "${@:3}" >stdout 2>stderr
    local status=$? stream=stdout
    (($1 == 0)) || stream=stderr
    if ((status != $1)) || [[ $(<$stream) != *"$2"* || ($1 != 0 && -s stdout) ]]; then
        complain "wanted status $1 and '$2', got status $status"
    fi
}

check() {
    "$@" || complain "failed: $*"
}

expect 0 "clview $2" --version
expect 0 'usage: clview run' --help
expect 0 'Exit status' run --help
expect 0 'schedule' devices
expect 2 'usage:'
expect 2 "unknown command 'rnu'" rnu
expect 2 "unknown option '--out'" run 1 --out x.npy
expect 2 'no formula' run
expect 2 '-o needs a value' run 1 -o
expect 2 'one pair of quotes' run x + 1
expect 2 'must end in .npy' run 1 -o x.csv
expect 2 'two outputs' run 'a = 1; b = 2' -o a=x.npy -o b=x.npy
expect 4 'no-such-device' run 1 --device=no-such-device

expect 0 '-3' run '-1 - 2'
expect 0 '' run 'x = array([[0., 1, 2], [3, 4, 5]])' -o x=x.npy
cp x.npy before.npy
expect 0 '[6. 7. 8.]' run x=x.npy 'x += 3; x[1]'
check cmp x.npy before.npy
expect 0 '' run 'x += 3' x=x.npy -o x=x.npy
expect 0 '[3. 4. 5.]' run 'x[0]' x=x.npy -o 'last row.npy'
expect 0 '[3. 4. 5.]' run r 'r=last row.npy'
expect 0 '' run 'n = 7' x=x.npy -o n=both.npz -o x=both.npz -o x=x.png
expect 0 '' run '' D=both.npz -o D=again.npz
expect 0 '10.' run 'D.x[0, 0] + D.n' D=again.npz

# The signature, and the header of a grey image 3 wide and 2 high.
check test "$(od -An -tx1 -N26 x.png | tr -d ' \n')" = 89504e470d0a1a0a0000000d4948445200000003000000020800
expect 1 '2-d' run 'y = x[0]' x=x.npy -o y=unsaved.npy -o y=x.png
check test ! -e unsaved.npy -a -s x.png
ln -s x.png link.png
expect 0 '' run x x=x.npy -o link.png
check test -L link.png

expect 1 "did you mean 'mean'" run 'maen(x)' x=x.npy
expect 1 '-o NAME=FILE' run 'y = x + 1' x=x.npy
expect 1 "output 'z'" run x x=x.npy -o z=z.npy
expect 3 'absent.npy' run x x=absent.npy
expect 3 'absent/x.npy' run 1 -o absent/x.npy
expect 3 'absent/x.png' run x x=x.npy -o absent/x.png
head -c 140 x.npy >short.npy
expect 3 'short.npy' run x x=short.npy

printf '\xef\xbb\xbf# a corner\r\nx[1,\r\n\t2,]\r\n' >formula.txt
expect 0 '8.' run -f formula.txt x=x.npy
expect 0 '8.' run x=x.npy -f - <formula.txt
expect 1 'formula.txt: line 2, column 1' run -f formula.txt
printf '\xff\xfe1\0' >wide.txt
expect 3 'UTF-16' run -f wide.txt
expect 3 'absent.txt' run -f absent.txt

expect 0 'kernel void' explain 'y = sin(x) + 1' x=x.npy -o y=unsaved.npy
check test ! -e unsaved.npy
expect 0 ' 0 failed' selftest

exit $((failures > 0))
