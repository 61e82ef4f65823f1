# Builds and tests the packages for each platform. For a tag, also creates the GitHub release.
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
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      # The Windows binary must not depend on the Visual C++ redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python packaging/build dist
      - name: Run the quick start with the wheel and the npm packages
        run: |
          python -m pip install --no-index dist/*.whl
          npm install --offline --no-save --prefix "$RUNNER_TEMP" ./dist/*.tgz
          faultbook init errors && cd errors
          faultbook scan ../src --context
          faultbook build
          "$RUNNER_TEMP/node_modules/.bin/faultbook" lookup "the path is outside the site"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: platforms
      # Every platform has a copy of the npm launcher, and the last copy is kept.
      - name: Merge the packages and their checksums
        run: |
          mkdir dist
          for directory in platforms/*; do
            (cd "$directory" && sha256sum --check SHA256SUMS)
            cp "$directory"/faultbook-* dist
          done
          cd dist
          sha256sum faultbook-* > SHA256SUMS
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: >-
          gh release create "$GITHUB_REF_NAME" dist/*
          --verify-tag --generate-notes --prerelease="$IS_PRERELEASE"
