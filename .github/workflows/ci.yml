name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

jobs:
  drift-and-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: clang --version # with it, the drift check covers the other platforms too
      - run: make check-drift lint

  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/llamacffi
            ~/.cache/huggingface
          key: llamacffi-${{ hashFiles('vendor/llama.cpp/pin.toml', 'tools/**') }}
      - if: github.event_name != 'schedule'
        run: COMPAT_BUILDS=9222 make test ARGS="-m 'sample or not (soak or compat or install or platform)'"
      - if: github.event_name == 'schedule'
        run: make test-full
