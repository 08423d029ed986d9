#!/bin/bash
# Plays the games of scenes/plan.jsonl in the real engine, and checks warcouncil against the engine's answers.
# Usage: scripts/fresh-saves.sh BINARY FOLDER. Saves that are in FOLDER already are kept.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 BINARY FOLDER" >&2; exit 2; }
scripts=$(cd "$(dirname "$0")" && pwd)
shared=$scripts/../../shared/wesnoth
mkdir -p "$2"
for scene in "$scripts"/scenes/*.lua; do
    cat "$scripts/scenes/deal.lua" "$scene" >"$2/$(basename "$scene")"
done
"$shared/oracle/wesnoth-oracle" --scratch "$2/scratch" --timeout 120 batch "$scripts/scenes/plan.jsonl" "$2"
"$shared/conformance" "$1" "$2"
