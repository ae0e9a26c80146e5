name: Delegate a batch

on: workflow_dispatch

permissions:
  contents: read

jobs:
  share:
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Claude Code and its sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global @anthropic-ai/claude-code
      - id: download
        env:
          URL: ${{ vars.DELEGATE_URL }}
          SHA256: ${{ vars.DELEGATE_SHA256 }}
        run: |
          curl --fail --location --create-dirs --output "$RUNNER_TEMP/bin/delegate" "$URL"
          echo "$SHA256  $RUNNER_TEMP/bin/delegate" | sha256sum --check
          chmod +x "$RUNNER_TEMP/bin/delegate"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - id: delegate
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          INDEX: ${{ matrix.index }}
        run: |
          status=0
          delegate batch tasks.yaml --shard "$INDEX/4" || status=$?
          # A batch that failed still offers the tasks that it completed.
          delegate diff last > "$RUNNER_TEMP/share-$INDEX.patch"
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: share-${{ matrix.index }}
          path: ${{ runner.temp }}/share-${{ matrix.index }}.patch

  collect:
    needs: share
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: share-*
          merge-multiple: true
          path: ${{ runner.temp }}
      - id: join
        run: |
          for patch in "$RUNNER_TEMP"/share-*.patch; do git apply --index --allow-empty "$patch"; done
          git diff --cached --binary > "$RUNNER_TEMP/batch.patch"
      - uses: actions/upload-artifact@v4
        with:
          name: patch
          path: ${{ runner.temp }}/batch.patch
      - run: npm ci && npm test
