#!/usr/bin/env bash
# usage: process_test.sh TAKT
# What only shows in real processes: addresses that differ between runs, and a script's files.
set -euo pipefail
takt=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p model/rules

cat >model/rules/mix.lua <<'END'
return function(n)
  local bag, list = {}, {}
  for i = 1, 40 do bag["key" .. (n + i) % 97] = i % 3 end
  for key, rank in pairs(bag) do list[#list + 1] = { key = key, rank = rank } end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  for _, item in ipairs(list) do n = (n * 31 + item.key:byte(-1)) % 1000003 end
  return n
end
END
cat >model/ties.lua <<'END'
local mix = require("rules.mix")
takt.param("count", 3)
takt.component("C", { n = "i64" })
takt.population(function(world) for i = 1, world.params.count do world:spawn({ C = { n = i } }) end end)
takt.each("mix", { writes = { "C" } }, function(c) c.n = mix(c.n) end)
takt.metric("first", function(world) for _, c in world:each("C") do return c.n end end)
END

for _ in $(seq 100); do
    "$takt" run model/ties.lua --ticks 3 --json
done | sort -u >results
[[ $(wc -l <results) == 1 ]]
grep -q '"failures":0' results
for threads in 1 2; do
    "$takt" run model/ties.lua --set count=9000 --ticks 1 --threads $threads --json
done | sort -u | wc -l | grep -qx 1

# A sweep goes on with the same script, and not with a changed one.
sweep=(sweep model/ties.lua --vary "count=1,2" --seeds 2 --ticks 2 --out s.csv)
"$takt" "${sweep[@]}" >/dev/null 2>&1
"$takt" "${sweep[@]}" 2>/dev/null | grep -q '4 of them kept'
sed -i 's/n \* 31/n * 37/' model/rules/mix.lua
"$takt" "${sweep[@]}" 2>/dev/null | grep -qx '4 runs'

# require stays in the model's folder.
echo 'return 1' >outside.lua
ln -s ../outside.lua model/link.lua
echo 'require("link")' >model/escape.lua
[[ $("$takt" run model/escape.lua 2>&1 || true) == *"escape.lua:1: \"link.lua\" leads outside"* ]]

# A replay needs none of its script's files.
"$takt" run model/ties.lua --ticks 5 --record r.takt >/dev/null
rm -r model
"$takt" verify r.takt | grep -q 'ok, 5 ticks agree'
"$takt" inspect r.takt --tick 2 | grep -q '"tick":2'
"$takt" report r.takt -o r.html
grep -q 'first at tick <span class=.tick.>5<' r.html

# A machine that runs out of memory ends the run: that is no rule's failure, to be left out of a tick.
cat >hungry.lua <<'END'
takt.system("eat", function() pcall(string.rep, "x", 200 * 1024 * 1024) end)
END
starved=$(ulimit -v 200000 && "$takt" run hungry.lua --ticks 1 --threads 1 2>&1) && exit 1
[[ $starved == *"out of memory"* && $starved != *"256 MiB"* ]]

# With a standard descriptor closed, no output file takes its place.
echo 'takt.system("talk", function() print("hello") end)' >talk.lua
"$takt" run talk.lua --ticks 3 --record talk.takt --metrics talk.csv >/dev/null <&- 2>&-
"$takt" verify talk.takt | grep -qF 'ok, 3 ticks agree'
[[ $(<talk.csv) == $'tick\n1\n2\n3' ]]
"$takt" run talk.lua --ticks 3 --record talk.takt 2>err >&- && exit 1
grep -qF 'cannot write to standard output' err
"$takt" verify talk.takt | grep -qF 'ok, 3 ticks agree'
