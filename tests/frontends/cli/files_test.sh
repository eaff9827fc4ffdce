#!/usr/bin/env bash
# What the command does with descriptors, links, signals, packed files and a full disk.
set -euo pipefail
takt=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$work"

# fails STATUS MESSAGE COMMAND...
fails() {
    local status=0
    "${@:3}" >out 2>&1 || status=$?
    if [[ $status != "$1" ]] || ! grep -qF -- "$2" out; then
        echo "expected status $1 and: $2; got $status and: $(<out)" >&2
        return 1
    fi
}

no_litter() {
    [[ -z $(find . -name '.takt-*') ]]
}

# Waits until a file has some ticks in it.
has_grown() {
    for _ in {1..600}; do
        [[ -f $1 && $(stat -c %s "$1") -gt 20000 ]] && return
        sleep 0.05
    done
    return 1
}

awk 'BEGIN { print "from,to,amount"; for (i = 0; i < 60000; i++) print "a" i % 50 ",a" i % 49 "," i % 7 }' >pay.csv
"$takt" run bank --inputs pay.csv --json >plain

# Packed files give the plain file's run: by name, through a pipe, and packed in two parts.
for packer in gzip zstd; do
    "$packer" -c pay.csv >whole.packed
    { head -n 100 pay.csv | "$packer" -c; tail -n +101 pay.csv | "$packer" -c; } >parts.packed
    "$takt" run bank --inputs whole.packed --json | cmp - plain
    "$takt" run bank --inputs - --json < <(cat parts.packed) | cmp - plain
    head -c -3 whole.packed >cut.packed
    fails 2 'cut.packed: cannot unpack it: it is cut off' "$takt" run bank --inputs cut.packed
    cat whole.packed pay.csv >mixed.packed
    fails 2 'mixed.packed: cannot unpack it' "$takt" run bank --inputs mixed.packed
done
printf 'name,balance\nann,5\n' | gzip >accounts.csv.gz
"$takt" run bank --init Account=accounts.csv.gz --ticks 0 --json | grep -qF '"total":5}'

# An inherited file is read from where it stands, and written at its end.
{ printf 'from,to,amount\n'; cat pay.csv; } >titled.csv
for name in - /dev/stdin /dev/fd/0; do
    { read -r _ && "$takt" run bank --inputs "$name" --json; } <titled.csv | cmp - plain
done
ln -s /proc/self/fd/3 third
for name in /dev/fd/1 /proc/self/fd/1 /dev/stdout /dev/fd/3 third; do
    echo earlier >log
    "$takt" run bank --ticks 1 --metrics "$name" --json >>log 3>>log
    [[ $(cut -c1-7 log | tr '\n' ' ') == 'earlier tick,ac 1,0,0 {"model ' ]]
done
fails 2 'needs a file of its own' "$takt" run bank --record /dev/fd/1

# A replaced file keeps its owner and mode, and a link stays a link even if it leads nowhere yet.
mkdir folder
for option in --metrics --record; do
    echo old >owned
    chmod 640 owned
    ((EUID != 0)) || chown 1234:5678 owned
    before=$(stat -c '%u %g %a' owned)
    "$takt" run bank --ticks 1 "$option" owned >out
    [[ $(stat -c '%u %g %a' owned) == "$before" && $(head -c 3 owned) != old ]]
    ln -s "folder/new$option" "link$option"
    "$takt" run bank --ticks 1 "$option" "link$option" >out
    [[ -L link$option && -s folder/new$option ]]
done

# A signal leaves no temporary file, and a second recorder is refused while the first runs.
for signal in INT TERM HUP; do
    "$takt" run bank --ticks 1 --record run.takt >out
    env --default-signal="$signal" "$takt" run bank --ticks 1e12 --record run.takt --metrics m.csv &
    has_grown run.takt
    fails 2 'another run is recording to it' "$takt" run bank --ticks 1 --record run.takt
    kill -s "$signal" $!
    wait $! || true
    no_litter
    [[ ! -e m.csv ]]
    fails 1 'it is whole up to tick' "$takt" verify run.takt
done

# A pipe that is closed early ends the run in the same way.
{ "$takt" run bank --inputs pay.csv --save end.takt --receipts - --record run.takt || true; } | head -n 1 >out
no_litter
[[ ! -e end.takt ]]
"$takt" verify run.takt >out

# When no more can be written, what was recorded stays. Bad input puts the old replay back.
cp run.takt kept.takt
echo 'ann,bob,x' | cat pay.csv - >bad.csv
fails 2 'is not a number' "$takt" run bank --inputs bad.csv --record run.takt
cmp run.takt kept.takt
(ulimit -f 100 && fails 2 'run.takt: cannot write' "$takt" run bank --ticks 1e9 --record run.takt)
fails 1 'it is whole up to tick' "$takt" verify run.takt
no_litter
