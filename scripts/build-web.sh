#!/bin/bash
# Builds the page as static files that any web host can serve, in target/web or the folder that is given.
# Needs Rust with the target wasm32-unknown-unknown.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/target/web}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/bindings/target}
manifest=(--locked --manifest-path "$root/bindings/Cargo.toml")

if [ -n "$(ls -A "$out" 2>/dev/null)" ] && [ ! -f "$out/engine_bg.wasm" ]; then
    echo "error: $out holds other files; name a new or an empty folder" >&2
    exit 1
fi
cargo build "${manifest[@]}" --package warcouncil-web --profile web --target wasm32-unknown-unknown
cargo run "${manifest[@]}" --package warcouncil-bindgen -- \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/warcouncil_web.wasm" "$out"
cp -R "$root/crates/warcouncil/page/." "$out"
cp "$root"/bindings/web/page/*.js "$root"/LICENSE-* "$out"
find "$out" -name '*.d.ts' -delete

# A static host sends no content policy, so the page states its own.
policy="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:"
policy+="; connect-src 'self' blob:; base-uri 'none'; form-action 'none'"
# No script runs in a page that is opened as a file, so only its HTML can say that.
waiting="Loading… If this stays, the page needs a web host. 正在加载…若一直如此，请通过网站打开本页面。"
sed -e "s|<title>|<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\">&|" \
    -e "s|</body>|<p id=\"loading\" class=\"bar\" role=\"status\">$waiting</p>&|" \
    "$root/crates/warcouncil/page/index.html" >"$out/index.html"

compressed=$(find "$out" -type f ! -name 'LICENSE-*' -exec gzip -c {} \; | wc -c)
echo "Built $out: $((compressed / 1000)) kB with gzip."
