#!/bin/bash
# Installs the last commit by both routes, from git and from the packaged crates, and runs each binary elsewhere.
# Arguments go to `cargo install`; --debug saves time.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target

try_out() {
    local binary=$1/bin/warcouncil address
    "$binary" plan --lang en | grep '^24 archers'
    "$binary" threat --rating classic --lang en | grep 'threat 40.8, support 100.0'
    coproc server { exec "$binary" serve --no-open --saves "$scratch"; }
    address=$(grep --only-matching --max-count 1 'http://[0-9.:]*' <&"${server[0]}")
    curl --silent --noproxy '*' --fail "$address" | grep '<title>' || address=
    kill %%
    wait
    [ -n "$address" ]
}

cd "$scratch"
cargo install --locked --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" --root from-git warcouncil "$@"
try_out from-git

cargo package --workspace --locked --manifest-path "$root/Cargo.toml"
mkdir crates
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzf "$archive" -C crates
done
# Until they are published, the libraries come from their own packages.
patches=()
for folder in "$scratch"/crates/warcouncil-[a-z]*; do
    name=${folder##*/}
    patches+=(--config "patch.crates-io.${name%-*}.path='$folder'")
done
cargo install --path crates/warcouncil-[0-9]* --root from-package "${patches[@]}" "$@"
try_out from-package
