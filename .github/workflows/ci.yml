name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  script:
    name: ci/${{ matrix.script }}
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        script: [test, drivers, windowed, windows, package]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      - run: ci/${{ matrix.script }}
