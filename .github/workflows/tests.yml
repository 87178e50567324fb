name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1" # Weekly, with the exhaustive tests.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3 # for Python 3.14 and actionlint
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/huggingface/hub
            ~/.cache/uv
            ~/.npm
          key: tests-${{ hashFiles('requirements-dev.txt', 'package-lock.json') }}
          restore-keys: tests-
      - run: .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: make test ARGS="-m exhaustive"

  # The core, and an author's work from `init` to the browser. The other tests need Linux.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --require-hashes -r requirements-dev.txt
      - run: python -m pip install --no-deps --no-build-isolation --editable .
      - run: python -m playwright install chromium
      - run: python -m pytest tests/browser/test_any_system.py
      - run: python -m pytest -n 2 --dist loadfile tests/core
        env:
          PYTHONUTF8: "1" # For the tests' own files. The step above runs without it.
