#!/bin/bash
# Compiles the program and the examples of a release against today's libraries. The argument is the release's commit.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
release=${1:-a19bad3}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
old=$CARGO_TARGET_DIR/compatibility

rm -rf "$old"
mkdir -p "$old/released/examples"
git -C "$root" archive "$release:crates/warcouncil" | tar -x -C "$old/released"
for example in $(git -C "$root" ls-tree -r --name-only "$release" crates | grep '/examples/.*\.rs$'); do
    git -C "$root" show "$release:$example" >"$old/released/examples/${example##*/}"
done
git -C "$root" show "$release:Cargo.toml" |
    sed -e 's|^members = .*|members = ["released"]|' -e "s|path = \"crates/|path = \"$root/crates/|" >"$old/Cargo.toml"
# Today's versions of the other dependencies, which have been compiled already.
cp "$root/Cargo.lock" "$old"

cargo check --manifest-path "$old/Cargo.toml" --bins --examples
