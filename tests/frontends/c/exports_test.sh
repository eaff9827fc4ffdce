#!/usr/bin/env bash
# The shared library exports the functions that the header declares, and nothing else.
set -euo pipefail

exported=$(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
diff <(grep '^TAKT_API' "$2" | grep -o 'takt_[a-z_]*(' | tr -d '(' | sort) - <<<"$exported"
