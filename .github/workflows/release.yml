name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: ${{ github.workspace }}/build/bin/micromamba${{ runner.os == 'Windows' && '.exe' || '' }}
          init-shell: none
      - run: python -m pip install "pip>=25.1" "cibuildwheel>=4,<5"
      - run: python -m pip install --group fetch
      - name: Fetch llama.cpp, whose source the tests read
        run: python -m tools fetch
        env:
          PYTHONPATH: gen
      - run: cibuildwheel --output-dir dist # pyproject.toml says how to build, repair and test
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz
