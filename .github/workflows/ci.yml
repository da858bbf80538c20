name: Check and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # The runner has Chrome and Firefox. It does not run as root, so ./dev cannot install TeX and WebKit by itself.
      - name: Install TeX and WebKit for the tests
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends texlive-latex-base texlive-pictures fonts-dejavu-core \
            webkit2gtk-driver xvfb xauth
      - name: Lint and test
        run: .ci/run
        shell: bash -el {0}
      # The page that gets published is the very build that the browser tests ran against.
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  publish:
    needs: check
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
