#!/usr/bin/env bash
# Holds the source to the layers that docs/architecture.md describes.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

# refuse MESSAGE GREP_ARGUMENTS...
refuse() {
    if grep -nP --include='*.[ch]pp' "${@:2}"; then
        echo "^ $1"
        status=1
    fi
}

# Each folder of a tree includes only itself and those above it in the table under a heading.
check_order() {
    local tree=$1 order folder allowed=
    mapfile -t order < <(sed -n "/^## $2/,/^## /s/^| .\([a-z/]*\)\/. .*/\1/p" docs/architecture.md)
    diff <(printf '%s\n' "${order[@]%%/*}" | sort -u) <(cd "$tree" && printf '%s\n' */ | tr -d /) || status=1
    for folder in "${order[@]}"; do
        allowed+=${allowed:+|}$folder
        refuse "$tree/$folder includes a folder that is not above it" -r \
            "#include \"(?!($allowed)/)" "$tree/$folder"
    done
}

check_order engine "The engine"
check_order frontends "The front ends"

# The build gives none of these the engine's folder to include from.
users=(frontends systems models)
refuse "only the engine may use its internals" -r '<takt/detail/|#include "(\.\./|engine/)' "${users[@]}"
refuse "only the engine may use takt::detail" -r '\bdetail::|namespace (takt::)?detail\b' "${users[@]}"
refuse "the command reaches the other front ends through public headers, input/ aside" -r \
    '#include "(lua|server|experiment|explorer)/' frontends/cli
refuse "only engine/platform may include the operating system's headers" -r --exclude-dir=platform \
    '#include <(sys/|linux/|netinet/|oneapi/|(unistd|fcntl|poll|link|dlfcn|signal|pthread|windows)\.h|csignal|clocale)' \
    include engine "${users[@]}"

# A linker would take two types of one name for the same.
for folders in "engine include" frontends; do
    # shellcheck disable=SC2086 # The list is split on purpose.
    twice=$(grep -rhoP --include='*.hpp' '^(struct|class|enum class) (alignas\(\w+\) )?\K\w+(?= [{:f])' \
        $folders | sort | uniq -d)
    if [[ -n $twice ]]; then
        echo "defined in two headers: $twice"
        status=1
    fi
done
exit $status
