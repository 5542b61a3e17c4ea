name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  # Lints, docs, the C interface, and the tests on lavapipe and PoCL.
  linux:
    runs-on: ubuntu-latest
    # Ubuntu's PoCL cannot run the kernels.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -qq -y python3-venv
      - uses: actions/checkout@v4
        with:
          # scripts/check-compatibility reads the last release.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # The same parity tests on the other two graphics interfaces. A runner with no adapter fails.
  parity:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Metal, os: macos-latest, interface: metal }
          - { name: DX12 on WARP with FXC, os: windows-latest, interface: dx12, compiler: fxc }
          - { name: DX12 on WARP with DXC, os: windows-latest, interface: dx12, compiler: staticdxc, flags: --features dxc }
    env:
      WGPU_BACKEND: ${{ matrix.interface }}
      WGPU_DX12_COMPILER: ${{ matrix.compiler }}
      WINDRULE_REQUIRE: wgpu
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --no-fail-fast ${{ matrix.flags }}

  # More forms of the shaders, and more programs for other systems, than .ci/run has time for.
  portability:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - uses: Swatinem/rust-cache@v2
      - run: scripts/check-shaders --full
      - run: scripts/check-targets

  installs:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: scripts/check-features
      - run: scripts/check-install

  # The module as it is released. It fails if that is over its size.
  web:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/web --no-serve
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/site
