# Pushing a tag such as v0.2.0 drafts a release with every archive. A run by hand only keeps them as artifacts.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, so that the binaries ask for an old C library.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v5
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Hold this system to the golden checksums
        run: cargo test --release --locked --package aggro-golden
      - run: deploy/release.sh dist
      - name: Run what was packed
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked --strip-components 1
          unpacked/aggro demo --seconds 5
      - uses: actions/upload-artifact@v4
        with:
          name: system-${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  engines:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: system-*
          merge-multiple: true
          path: dist
      - run: sudo apt-get update -qq && sudo apt-get install -qq llvm-18 zip
      - name: Pack the Godot addon and the Unity package
        env:
          LIPO: llvm-lipo-18
        run: |
          deploy/pack-engines.sh dist dist/*.tar.gz
          cd dist
          sha256sum -- *.tar.gz *.tgz *.zip >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/*
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
