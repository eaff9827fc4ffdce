#!/usr/bin/env bash
# What only shows in a real process: pipes, a terminal, and memory.
set -euo pipefail
takt=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

expect() {
    grep -qF -- "$1" || { echo "expected: $1" >&2; exit 1; }
}

payments() {
    awk -v rows="$1" 'BEGIN {
        print "from;to;amount"
        for (i = 0; i < rows; i++) print "a" i % 50 ";a" (i + 1) % 50 ";1,250"
        print "a0;a1;0,5"
    }'
}

# A pipe can be read twice to settle what 1,250 means, and results can go to one.
payments 100 | "$takt" run bank --inputs - --receipts - --json >out
expect '102,101,true,' <out
expect '"accepted":101,' <out

# Two million rows, 30 MB of them, run in 16 MB.
payments 2000000 >many.csv
(ulimit -d 16384 && "$takt" run bank --inputs many.csv --receipts r.csv --threads 1 --json) >out 2>err
expect '"accepted":2000001,' <out
[[ ! -s err ]]

# The bar shows on a terminal only. The run is cut short, which must leave no file behind.
script -qec "timeout 1 '$takt' run bank --ticks 1e12 --metrics m.csv || true" /dev/null >out </dev/null
expect '%  tick ' <out
[[ $(find . -type f | wc -l) == 4 ]]

# A million ticks are recorded and verified in the same 16 MB.
payments 1000000 >million.csv
(ulimit -d 16384 && "$takt" run bank --inputs million.csv --record million.takt --threads 1) >/dev/null
(ulimit -d 16384 && "$takt" verify million.takt --threads 1) | expect 'ok, 1000001 ticks agree'

# A recording that is killed opens up to its last whole tick.
timeout -s KILL 0.5 "$takt" run bank --ticks 1e12 --record killed.takt || true
status=0
"$takt" verify killed.takt --json >out || status=$?
[[ $status == 1 ]]
expect '"cut_off":true' <out
grep -qE '"ticks":[1-9][0-9]{2}' out

# A fresh process for each tick gives the hash of a straight run.
payments 6 | sed 's/1,250/1,25/' >few.csv
"$takt" run bank --ticks 0 --save state.takt >/dev/null
for line in 2 3 4 5 6 7 8; do
    sed -n "1p;${line}p" few.csv | "$takt" run bank --inputs - --resume state.takt --save state.takt >/dev/null
done
"$takt" run bank --inputs few.csv --save straight.takt >/dev/null
cmp state.takt straight.takt
