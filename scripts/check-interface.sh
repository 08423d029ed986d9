#!/bin/bash
# Checks with cargo-semver-checks that the public interface of each crate has only grown since a release.
# The argument is the release's commit; the default is the last tag before this commit, or else the first release.
set -euo pipefail
cd "$(dirname "$0")/.."
release=${1:-$(git describe --tags --abbrev=0 --match 'v*' HEAD^ 2>/dev/null || echo a19bad3)}

# A crate that the release lacks has nothing to keep, and warcouncil-text is not promised.
packages=()
for folder in $(git ls-tree --name-only "$release" crates/); do
    if [ "$folder" != crates/text ] && git cat-file -e "$release:$folder/src/lib.rs" 2>/dev/null; then
        packages+=(--package "$(git show "$release:$folder/Cargo.toml" | sed -n 's/^name = "\(.*\)"/\1/p' | head -1)")
    fi
done
cargo semver-checks --baseline-rev "$release" --release-type minor --default-features "${packages[@]}"
