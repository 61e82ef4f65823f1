# Builds the project in errors/ and publishes it on GitHub Pages.
#
# In the repository's settings, set the source of Pages to "GitHub Actions". Replace OWNER/faultbook
# with the repository that hosts faultbook's releases.
name: Publish the error site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v5
      - uses: OWNER/faultbook@v0.3.0
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        with:
          working-directory: errors
          run: faultbook build --locked --base-url "$BASE_URL"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: errors/public

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
