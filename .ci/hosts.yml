# The site generators whose recipes tests/browser/hosts.spec.ts runs. mdBook comes with the toolchain, in environment.yml.
channels: [conda-forge]
dependencies:
  - mkdocs=1.6
  - sphinx=9
  - quarto=1.9
  - nbconvert-core=7
  - ipykernel=7
  # tests/cli/languages.rs runs rewritten Python.
  - numpy=2
