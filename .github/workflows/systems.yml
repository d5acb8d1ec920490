# This workflow has never been run. `.ci/run` tests Linux, and Windows under Wine.
name: Windows and macOS

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --requirement requirements.lock --editable .
      - run: python -m mypy
      # A socket's path is limited to 104 bytes on macOS, and pytest's usual folder is too deep.
      - run: python -m pytest -n 2 --dist loadfile --basetemp ${{ runner.temp }}/t
