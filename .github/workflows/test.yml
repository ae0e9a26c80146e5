name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The tests of stored formats run earlier releases.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 26

      - name: Every check
        if: runner.os == 'Linux'
        run: |
          # Ubuntu keeps bubblewrap from making namespaces.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      - name: Compile
        if: runner.os != 'Linux'
        run: |
          npm install --global "deno@$(node -p 'require("./package.json").optionalDependencies.deno')"
          deno task build

      - name: The suite
        if: runner.os == 'macOS'
        # Without CI=true, a test that needs one of Linux's own programs is skipped by name.
        run: |
          brew install tmux fish
          CI=false DELEGATE_TEST_BIN=dist deno task test --ignore=tests/slow

      # Every other test has stand-in workers that are sh scripts.
      - name: The smoke test
        if: runner.os == 'Windows'
        run: DELEGATE_TEST_BIN=dist deno task test tests/packages/smoke_test.ts

      - name: The self-test
        # Codex's own sandbox for Windows needs a set-up with an administrator's consent.
        run: |
          deno() { npx -y "deno@$(node -p 'require("./package.json").optionalDependencies.deno')" "$@"; }
          npm install --global @anthropic-ai/claude-code
          [ "$RUNNER_OS" = Windows ] || npm install --global @openai/codex
          deno run -A src/bin/delegate.ts doctor --self-test
