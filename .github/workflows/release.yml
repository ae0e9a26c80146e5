name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        target:
          - x86_64-unknown-linux-gnu
          - aarch64-unknown-linux-gnu
          - x86_64-apple-darwin
          - aarch64-apple-darwin
          - x86_64-pc-windows-msvc
    runs-on: ubuntu-24.04
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm install --global "deno@$(node -p 'require("./package.json").optionalDependencies.deno')"
      - name: Compile
        run: |
          deno task build --target "$TARGET"
          ending=
          if [[ $TARGET == *windows* ]]; then ending=.exe; fi
          mv "dist/delegate$ending" "delegate-$TARGET$ending"
      - name: Run the executable
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: |
          cp "delegate-$TARGET" dist/delegate
          DELEGATE_TEST_BIN=dist deno task test tests/packages/smoke_test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: delegate-*
          if-no-files-found: error

  # It runs none of the repository's code, since it alone may write.
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum delegate-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes delegate-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
