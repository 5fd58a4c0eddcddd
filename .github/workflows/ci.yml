name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The tests use Debian's Chromium, which loads unpacked extensions, and a network namespace.
    container:
      image: node:24-bookworm
      options: --init --cap-add=SYS_ADMIN --cap-add=NET_ADMIN --security-opt apparmor=unconfined --shm-size=2g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory '*'
      - uses: actions/setup-go@v6
        with:
          go-version-file: app/tailnet/sidecar/go.mod
          cache-dependency-path: '**/go.sum'
      - run: npm test
      - run: npm run test:package
