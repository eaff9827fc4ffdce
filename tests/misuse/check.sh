#!/usr/bin/env bash
# usage: check.sh COMPILER INCLUDE_FOLDER
set -euo pipefail
source=$(dirname "$0")/misuse.cpp
compile=("$1" -std=c++20 -fsyntax-only "-I$2" "$source")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo '#include <takt/takt.hpp>' >"$work/all.hpp"
"$1" -std=c++20 "-I$2" -x c++-header "$work/all.hpp" -o "$work/all.hpp.gch"

"${compile[@]}"

cases=0
while read -r name message; do
    flags=("-D$name" -include "$work/all.hpp")
    [[ $name != FAST_MATH ]] || flags=(-ffast-math)
    if errors=$("${compile[@]}" "${flags[@]}" 2>&1); then
        echo "$name compiles, and must not" >&2
        exit 1
    fi
    first=$(grep -m 1 'error: ' <<<"$errors")
    if [[ $first != *"$message"* ]]; then
        printf '%s should say: %s\nbut says: %s\n' "$name" "$message" "$first" >&2
        exit 1
    fi
    cases=$((cases + 1))
done < <(sed -nE 's|^#.*defined\(([A-Z_]+)\) +// says: (.*)|\1 \2|p' "$source")

((cases == $(grep -c 'defined(' "$source")))
echo "$cases misuses are refused"
