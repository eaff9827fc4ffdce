#!/usr/bin/env bash
# Checks that each folder of the engine includes only those that docs/architecture.md lists above it,
# and that no two headers define a type of one name, which a linker would take for the same.
set -euo pipefail
cd "$(dirname "$0")/../engine"
mapfile -t order < <(sed -n '/^## The engine/,/^## From/s/^| .\([a-z]*\)\/. .*/\1/p' ../docs/architecture.md)
diff <(printf '%s/\n' "${order[@]}" | sort) <(printf '%s\n' */ | sort)
allowed=
for folder in "${order[@]}"; do
    allowed+=${allowed:+|}$folder
    if grep -rnP "#include \"(?!($allowed)/)" "$folder"; then
        exit 1
    fi
done
twice=$(grep -rhoP --include='*.hpp' '^(struct|class|enum class) (alignas\(\w+\) )?\K\w+(?= [{:f])' \
    . ../include | sort | uniq -d)
if [[ -n $twice ]]; then
    echo "defined in two headers: $twice"
    exit 1
fi
