#!/usr/bin/env bash
# usage: console.sh PAGE SOURCE_FOLDER PROGRAM_FOLDERS
# Runs the commands in a page's console blocks, and compares what they print with the page.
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
sed -n 's/^\$ //p' expected | while IFS= read -r command; do
    echo "\$ $command"
    bash -c "$command" 2>&1 </dev/null || true
done | diff expected -
