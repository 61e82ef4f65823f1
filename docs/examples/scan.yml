# Keeps errors/data/scanned.jsonl up to date. errors/faultbook.toml has `tags = "v*"` under [scan].
name: Error messages

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/faultbook@v0.3.0
      - working-directory: errors
        run: |
          faultbook scan --check --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          faultbook scan --check --format github

  update:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    concurrency: scan
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: main
          fetch-depth: 0
      - uses: OWNER/faultbook@v0.3.0
      - working-directory: errors
        run: |
          faultbook scan
          faultbook build
          git add data/scanned.jsonl faultbook.lock
          git diff --cached --quiet && exit
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Update the scanned error messages'
          git push
