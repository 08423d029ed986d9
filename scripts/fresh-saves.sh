#!/bin/bash
# Plays the games of scenes/plan.jsonl in the real engine, and checks warcouncil against the engine's answers.
# Usage: scripts/fresh-saves.sh BINARY FOLDER. Saves that are in FOLDER already are kept.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 BINARY FOLDER" >&2; exit 2; }
scripts=$(cd "$(dirname "$0")" && pwd)
shared=$scripts/../../shared/wesnoth
mkdir -p "$2"
folder=$(cd "$2" && pwd)
for scene in "$scripts"/scenes/*.lua; do
    cat "$scripts/scenes/deal.lua" "$scene" >"$folder/$(basename "$scene")"
done
oracle=("$shared/oracle/wesnoth-oracle" --scratch "$folder/wesnoth" --timeout 300)

# The oracle claims its user folder with the first game; only then can the add-on go in.
"${oracle[@]}" batch <(head -n 1 "$scripts/scenes/plan.jsonl") "$folder"
for series in 1.16 1.18; do
    mkdir -p "$folder/wesnoth/$series/data/add-ons"
    cp -r "$scripts/scenes/Reed_Folk" "$folder/wesnoth/$series/data/add-ons"
done
"${oracle[@]}" batch "$scripts/scenes/plan.jsonl" "$folder"
XDG_DATA_HOME=$folder "$shared/conformance" "$1" "$folder"
