# Fails a pull request that adds an error without explaining it, changes the code of an explained
# error without confirming the explanation, or links to a page that does not exist.
#
# The project is in errors/, and its faultbook.toml sets `source = ".."` under `[scan]`. Replace
# OWNER/faultbook with the repository that hosts faultbook's releases.
name: Check the error documentation

on:
  pull_request:

permissions: {}

concurrency:
  group: errors-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          # The release tags determine which errors are unreleased.
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/faultbook@v0.3.0
        with:
          working-directory: errors
          # The scan is not committed, so a pull request need not update data/scanned.jsonl.
          run: |
            faultbook scan --context --tags 'v*'
            faultbook check --strict
            faultbook todo --check --min-coverage 50
