#!/usr/bin/env bash
# Tests of the clview tool, run as a user would.
#   tests/tool/tool.sh PATH_TO_CLVIEW VERSION
set -u
tool=$(realpath "$1")
. "$(dirname "$0")/expect.sh"

# The texts are NumPy's, whose numbers are float64.
if [[ $("$tool" run 'zeros(1) + 1' 2>&1) == *"this device has no double precision"* ]]; then
    echo "skipped, since the device has no fp64"
    exit 77
fi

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
expect 0 '' run x x=x.npy -o heat.png --colours heat
check test "$(od -An -tx1 -j25 -N1 heat.png)" = ' 02'
expect 2 'no colour map' run 'print(1 // 0)' --colours jet
ln -s x.png link.png
expect 0 '' run x x=x.npy -o link.png
check test -L link.png

# Outputs are checked before any is replaced, and are known by the file that they reach.
cp x.npy before.npy
mkdir folder.npy
ln -s loop.npy loop.npy
for bad in absent/y.npy absent/y.npz absent/y.png folder.npy loop.npy "$(printf '%0300d' 0).npy"; do
    expect 3 "$bad" run 'y = x + 1' x=x.npy -o y=x.npy -o "y=$bad"
done
check cmp x.npy before.npy
ln -s o.npz dangling.npz
ln -s . here
expect 0 '' run 'a = 1; b = 20; c = 300' -o a=dangling.npz -o b=./o.npz -o c=here/o.npz
expect 0 '321' run 'D.a + D.b + D.c' D=o.npz
check test -L dangling.npz
expect 2 'two outputs' run 'a = 1; b = 2' -o a=x.npy -o b=here/./x.npy
expect 2 'two outputs' run 'a = x; b = x' x=x.npy -o a=x.png -o b=link.png
ln -s o.npz alias.npy
expect 2 'two outputs' run 'a = 1; b = 2' -o a=o.npz -o b=alias.npy
printf 'for i in range(2):\r\n\tprint(i, np.sum(x) > 0)\r\n' >loop.txt
expect 0 '1 True' run -f loop.txt x=x.npy
check test ! -s stderr
expect 0 '3' run $'a = 3\na + 1\na'
check grep -q 'warning: line 2: the value of this expression is dropped' stderr
CLVIEW_STRICT=1 expect 1 'strict mode' run $'a = 3\na + 1\na'

# Ctrl-C, once the loop has started. Without job control a background command would ignore it.
cp x.npy kept.npy
mkfifo started
set -m
"$tool" run $'print(1)\nwhile True: y = 1' -o y=kept.npy >started 2>stderr &
set +m
read -r <started
kill -INT $!
wait $!
check test $? = 130
check grep -q interrupted stderr
check cmp -s x.npy kept.npy

expect 0 'kernel void' explain 'y = x + 1' x=x.npy -o y=absent/y.npy

# Pictures are saved as arrays are.
chmod 640 x.png
ln -s later.png dangling.png
mkfifo pipe.png
timeout 60 cat pipe.png >piped.png &
expect 0 '' run '' x=x.npy -o x=x.png -o x=dangling.png -o x=pipe.png
wait $!
check test "$(stat -c %a x.png)" = 640 -a -L dangling.png -a -p pipe.png
check cmp x.png later.png
check cmp x.png piped.png

# Standard output gets the file's bytes alone, wherever it leads.
"$tool" run x x=x.npy -o /dev/stdout | cat >piped.npy
check cmp x.npy piped.npy
echo start >appended
"$tool" run x x=x.npy -o /dev/stdout >>appended
check cmp appended <(echo start; cat x.npy)
ln -s /dev/stdout out.npz
"$tool" run 'a = 5' -o a=out.npz | cat >piped.npz
expect 0 '5' run D.a D=piped.npz

# Text beside numbers.
printf '\x93NUMPY\1\0\x56\0%-85s\nb2a1' \
    "{'descr': [('name', '|S1'), ('rank', '|u1')], 'fortran_order': False, 'shape': (2,)}" >text.npy
expect 0 "name: [b'a' b'b']" run 'T[::-1]' T=text.npy -o text.npz
expect 0 '[49 50]' run T.rank T=text.npz
expect 1 "'name': it holds text strings ('|S1')" run T.name T=text.npz

# Each exit status for memory, limits and lost output.
expect 4 'memory' run 'zeros(10 ** 15)'
expect 1 'limit' run 'zeros((1,) * 17)'
expect 1 'limit' run 'zeros((10 ** 10, 10 ** 10))'
printf '\x93NUMPY\2\0\xff\xff\xff\xff' >long.npy
expect 3 'limit' run x x=long.npy
expect 3 'No space' run 1 -o /dev/full
for command in 'run 1' 'explain 1' devices --help; do
    # shellcheck disable=SC2086
    "$tool" $command >/dev/full 2>stderr
    check test $? = 3
done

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
expect 0 '[6. 7. 8.]' run --profile $'x += 3\nx[0]' x=x.npy
check grep -q '  1  elementwise .* line 1: x += 3' stderr
CLVIEW_PROFILE=1 expect 0 '' run 'x += 3' x=x.npy -o x=x.npy
check grep -q '^clview profile: 1 launches' stderr
expect 2 "unknown option '--profile'" explain --profile 1
expect 0 ' 0 failed' selftest

finish
