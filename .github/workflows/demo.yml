# Publishes the default set of tokenizers on this repository's GitHub Pages.
name: Demo

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/huggingface/hub
            ~/.cache/tokplay
            ~/.cache/uv
          key: demo-${{ hashFiles('requirements-dev.txt', 'builder/tokplay/data/*.toml') }}
          restore-keys: demo-
      - run: make site ARGS=--refresh
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
