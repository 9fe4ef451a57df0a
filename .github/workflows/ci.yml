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

jobs:
  linux:
    name: Lints and all tests
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run

  artifacts:
    name: The wheel, the VSIX and the bundle for DSH
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # Packing the extension builds the wheel, which it carries.
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: editors/vscode/dist/*.whl
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: editors/vscode/dsh-lsp.vsix
          if-no-files-found: error
      - run: python -m dsh_lsp.plugin.bundle
      - uses: actions/upload-artifact@v4
        with:
          name: dsh-bundle
          path: dist/dsh-lsp-cards-*.tgz
          if-no-files-found: error

  windows:
    name: Core tests on Windows
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --editable ".[dev]"
      - run: >-
          python -m pytest tests/compiler tests/lints
          tests/sources tests/ide tests/workspace/test_writing.py

  action:
    name: The action on the examples
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          paths: examples
          strict: true
