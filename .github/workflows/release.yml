# A tag such as v0.3.0 tests and builds classwalk on each system, and publishes a release. See docs/releasing.md.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  TAG: ${{ github.ref_name }}

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: bash .ci/release plan "$GITHUB_REPOSITORY"
      - run: cargo test --locked
      - run: bash .ci/release archive "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/distrib/*.*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with:
          path: target/distrib
          merge-multiple: true
      - run: bash .ci/release installers "$GITHUB_REPOSITORY"
      - name: Publish, with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${TAG#v}" '/^## / { inside = $2 == version; next } inside' CHANGELOG.md >target/notes.md
          cd target/distrib
          gh release create "$TAG" --repo "$GITHUB_REPOSITORY" --verify-tag --title "classwalk ${TAG#v}" \
            --notes-file ../notes.md ./*.tar.gz ./*.zip ./*.sha256 ./*.whl ./*-installer.* sha256.sum
