#!/usr/bin/env bash
# usage: check.sh TAKT_BUILD_FOLDER [CMAKE ARGUMENTS...]
# Builds a user's project against an unpacked archive of Takt, and with Takt's source as a part of it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source=$(cd "$here/../.." && pwd)
build=$1
work=$build/package-test
rm -rf "$work"

cpack --config "$build/CPackConfig.cmake" -B "$work/packed" >/dev/null
mkdir "$work/moved"
tar -xzf "$work"/packed/takt-*.tar.gz -C "$work/moved" --strip-components=1
"$work/moved/bin/takt" models | grep -q '^bank '

configure() {
    cmake -S "$here" -B "$work/$1" -DWAY="$1" -DTAKT_SOURCE="$source" "${@:2}" >/dev/null
}

check_programs() {
    cmake --build "$work/$1" --parallel 2 >/dev/null
    "$work/$1/first" | diff - "$source/conformance/first.expected"
    "$work/$1/own_command" run clock --ticks 7 --json | grep -q '"metrics":{"now":7}'
    [[ $("$work/$1/hidden_user") == '1 a 8 3 no overdraft 3 1 caught' ]]
}

configure find_package -DCMAKE_PREFIX_PATH="$work/moved" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
check_programs find_package
grep -q -- '-ffp-contract=off' "$work/find_package/compile_commands.json"

# The package names no library by its path, and no component that it lacks.
if grep -rE '[" ;:]/[^" ;]*\.(so|a)\b' "$work"/moved/lib*/cmake; then
    exit 1
fi
refusal=$(configure find_package -DMORE_COMPONENTS=nonsense 2>&1 || true)
[[ $refusal == *"Takt has no component nonsense"* ]]

# The source as it stands, committed or not.
git init -q -b main "$work/takt.git" --bare
as_it_stands=(git --git-dir "$work/takt.git" -C "$source" --work-tree "$source")
"${as_it_stands[@]}" add CMakeLists.txt cmake engine frontends include systems
"${as_it_stands[@]}" -c user.name=Takt -c user.email= -c commit.gpgsign=false commit -qm Takt

# One unit for each library is quick to build, and shows that no unity build of a user's can make
# two file-local names collide.
for way in add_subdirectory FetchContent; do
    configure $way -DTAKT_URL="file://$work/takt.git" -DTAKT_WITH_MPI=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "${@:2}"
    targets=$(cmake --build "$work/$way" --target help)
    grep -q takt_core <<<"$targets"
    if grep -E 'test_|takt_command|takt_benchmarks' <<<"$targets"; then
        echo "$way builds more than the libraries" >&2
        exit 1
    fi
done
# FetchContent ends in add_subdirectory, so one full build covers both.
check_programs FetchContent

# Built without MPI, it sweeps alone, and refuses to be one of several ranks.
cd "$work"
FetchContent/own_command sweep clock --seeds 2 --out clock.csv 2>/dev/null | grep -q '^2 runs'
refusal=$(OMPI_COMM_WORLD_SIZE=2 FetchContent/own_command sweep clock --seeds 2 --out clock.csv 2>&1 || true)
[[ $refusal == *"built without MPI"* ]]
