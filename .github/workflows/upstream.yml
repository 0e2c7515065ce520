name: Upstream headers

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          repository: ggml-org/llama.cpp
          path: build/upstream
          sparse-checkout: |
            include
            ggml/include
            tools/mtmd
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Fetch the pinned headers
        run: make check-drift
      - name: Compare them with upstream's newest
        # Status 1 means breaking changes, which the report is there to show. 2 is a failure.
        run: |
          .venv/bin/llamacffi diff --markdown vendor/llama.cpp/source build/upstream \
            >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
      - name: List the lines of ours that they would break
        run: |
          .venv/bin/llamacffi check llamacffi examples --markdown --against build/upstream \
            --baseline vendor/llama.cpp/source >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
