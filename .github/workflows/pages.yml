# Publishes the book and the lab on GitHub Pages. docs/site.md says how to turn it on.
name: Publish the site

on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    # A push publishes nothing until the repository's owner has asked for that.
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_SITE == 'true'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e ".[site]"
      - name: Build
        env:
          # The assignments to leave out, with spaces between them.
          COURSE_SITE_WITHOUT: ${{ vars.COURSE_SITE_WITHOUT }}
        run: course site site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
