name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # Debian, for its packages of SIMH and Chromium, with the oldest Python that we support.
      image: python:3.11-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install micromamba, with which .ci/run installs the newest Python
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - name: Check out the surviving software
        run: .ci/corpus /tmp/corpus
      - run: .ci/run
        env:
          IBM1620_CORPUS: /tmp/corpus
          IBM1620_CORPUS_REQUIRED: "1"
