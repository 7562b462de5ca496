name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
          - { os: windows-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        name: Everything, with the real programs
        run: |
          # The agents' sandboxes need user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          bash .ci/run
      - if: runner.os == 'macOS'
        name: The real programs that tests use on a Mac
        run: |
          bash .ci/install-agents
          bash .ci/install-forge
      - if: runner.os != 'Linux'
        name: The tests that are meant for this system
        env:
          AUTOLOOP_TEST_NO_SKIPS: "1"
          PYTHONUTF8: "1"
        run: |
          python -m pip install -q -e '.[test]'
          python -m pytest -q -n 3 --dist worksteal

  service:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -q .
      - if: runner.os == 'Linux'
        name: Start the user's systemd
        run: |
          sudo loginctl enable-linger "$USER"
          sudo systemctl start "user@$(id -u).service"
          echo "XDG_RUNTIME_DIR=/run/user/$(id -u)" >> "$GITHUB_ENV"
      - name: Install, use, kill and remove the real service
        run: python .ci/real_service.py
