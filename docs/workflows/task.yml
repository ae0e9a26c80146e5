name: Delegate a task

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the worker should do
        required: true

permissions:
  contents: read

jobs:
  task:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Claude Code, its sandbox and your dependencies
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global @anthropic-ai/claude-code
          npm ci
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
          TASK: ${{ inputs.task }}
        run: |
          printf '%s\n' "$TASK" | delegate run --verify "npm test" --rounds 2 --timeout 30m
          delegate diff last > "$RUNNER_TEMP/task.patch"
      - uses: actions/upload-artifact@v4
        with:
          name: patch
          path: ${{ runner.temp }}/task.patch
