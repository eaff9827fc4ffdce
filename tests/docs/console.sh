#!/usr/bin/env bash
# usage: console.sh PAGE SOURCE_FOLDER PROGRAM_FOLDERS
# Runs the commands in a page's console blocks, and compares what they print with the page.
# Each must succeed, unless the page goes on to show its status with "echo $?".
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$2/models" .
PATH=$3:$PATH

# A block of Lua that starts with "-- NAME.lua" is that file.
awk '/^```/ { lua = ($0 == "```lua"); file = ""; next }
     lua && !file { file = $2 }
     file { print > file }' "$1"
awk '/^```/ { inside = ($0 == "```console"); next } inside' "$1" >expected
mapfile -t commands < <(sed -n 's/^\$ //p' expected)
status=0
for i in "${!commands[@]}"; do
    echo "\$ ${commands[i]}"
    bash -o pipefail -c "(exit $status); ${commands[i]}" 2>&1 </dev/null && status=0 || status=$?
    if ((status != 0)) && [[ ${commands[i + 1]:-} != 'echo $?' ]]; then
        echo "(this command failed with status $status)"
    fi
done | diff expected -
