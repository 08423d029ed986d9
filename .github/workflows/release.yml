# A tag such as v0.1.0 builds the programs, the wheels and the static page, and drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version of both workspaces
        run: |
          for manifest in Cargo.toml bindings/Cargo.toml; do
            grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" "$manifest"
          done

  native:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, so that the program also runs with an older C library.
          - { os: ubuntu-22.04, program: x86_64-unknown-linux-gnu, wheel: x86_64 }
          - { os: ubuntu-22.04-arm, program: aarch64-unknown-linux-gnu, wheel: aarch64 }
          - { os: macos-latest, program: aarch64-apple-darwin, wheel: aarch64 }
          - { os: macos-latest, program: x86_64-apple-darwin, wheel: x86_64 }
          - { os: windows-latest, program: x86_64-pc-windows-msvc, wheel: x64 }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.program }}
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - name: The program
        run: |
          cargo build --release --locked --package warcouncil --target "$TARGET"
          "target/$TARGET/release/warcouncil" plan --lang en | grep '^24 archers'
          name=warcouncil-$GITHUB_REF_NAME-$TARGET
          mkdir dist "$name"
          cp README*.md LICENSE-* "$name"
          cp -R docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/warcouncil.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/warcouncil" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - name: The wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.wheel }}
          manylinux: auto
          rust-toolchain: "1.95"
          args: --release --manifest-path bindings/python/Cargo.toml --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.program }}
          path: dist

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target wasm32-unknown-unknown && rustup default 1.95
      - run: |
          name=warcouncil-$GITHUB_REF_NAME-page
          scripts/build-web.sh "$name"
          zip -r "$name.zip" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: "*.zip"

  draft:
    needs: [test, version, native, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cd dist && sha256sum -- * >../SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes "" dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
