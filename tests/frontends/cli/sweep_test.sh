#!/usr/bin/env bash
# usage: sweep_test.sh TAKT [MPIRUN]
# What only shows in real processes: a sweep that is killed, MPI ranks, and memory.
set -euo pipefail
takt=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

sweep=(sweep market --vary "traders=zi-c,zi-u" --seeds 30)
"$takt" "${sweep[@]}" --out whole.csv >/dev/null

# A sweep that is killed has its finished rows on disk, and goes on from them. While it runs, a
# second one is refused.
"$takt" "${sweep[@]}" --threads 1 --out killed.csv &
until [[ -f killed.csv && $(wc -l <killed.csv) -gt 3 ]]; do sleep 0.005; done
kill -STOP $!
[[ $("$takt" "${sweep[@]}" --out killed.csv 2>&1 || true) == *"another sweep is writing it"* ]]
kill -KILL $!
wait $! || true
kept=$(($(wc -l <killed.csv) - 1))
[[ $("$takt" "${sweep[@]}" --out killed.csv) == "60 runs, $kept of them kept from before" ]]
cmp whole.csv killed.csv

# Another program may have other rules, so it inherits no rows.
{ cat "$takt"; echo; } >other
chmod +x other
[[ $(./other "${sweep[@]}" --out killed.csv) == "60 runs" ]]

# A million agents take under 200 bytes each.
/usr/bin/time -f %M -o peak "$takt" run wealth --set agents=1000000 --ticks 5 >/dev/null
(($(cat peak) * 1024 < 200 * 1000000))

if (($# == 1)); then
    echo "built without MPI, so ranks are not tested" >&2
    exit
fi

# Over shared memory and loopback only.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false
export OMPI_MCA_btl_vader_single_copy_mechanism=none
((EUID != 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
ranks() {
    timeout 120 "$mpirun" --oversubscribe -np "$@"
}
mpirun=$2

for count in 2 3; do
    [[ $(ranks $count "$takt" "${sweep[@]}" --out ranks$count.csv) == "60 runs" ]]
    cmp whole.csv ranks$count.csv
done
[[ $(ranks 3 "$takt" sweep wealth --seeds 1 --out fewer.csv) == "1 run" ]]

# Rank 1 works in a folder of its own, where the second file is missing: so it does that file.
for seed in 1 2 3; do
    "$takt" run wealth --seed $seed --record $seed.takt >/dev/null
done
"$takt" verify 1.takt 2.takt 3.takt --json >alone
ranks 2 "$takt" verify 1.takt 2.takt 3.takt --json | cmp - alone
mkdir elsewhere
status=0
ranks 1 "$takt" verify 1.takt 2.takt : -np 1 -wdir "$work/elsewhere" "$takt" verify 1.takt 2.takt >out 2>err || status=$?
[[ $status == 2 && $(cat out) == "1.takt: ok"* ]]
grep -q '^2.takt: cannot' err

# A fault on one rank ends all, with one message.
ranks 3 "$takt" "${sweep[@]}" --out no/such.csv 2>err && exit 1
[[ $(grep -c 'no/such.csv' err) == 1 ]]
ranks 1 "$takt" "${sweep[@]}" --out mixed.csv : -np 1 ./other "${sweep[@]}" --out mixed.csv 2>err && exit 1
grep -q 'rank 1: its program' err
[[ ! -e mixed.csv ]]
