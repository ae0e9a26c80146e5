// A scratch world for `delegate batch`, whose workers run the lines of their brief that start with `$ `.
import assert from "node:assert/strict";
import { join } from "node:path";
import { reports } from "../protocol/world.ts";
import { closing, opening, print } from "../relay/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { RunWorld } from "./run_world.ts";

export const FILE = "../tasks.json";

/** Holds a task until `release`. */
export const HOLD =
  `for _ in $(seq 1200); do [ -e "$SCRATCH/open" ] || [ ! -d "$SCRATCH" ] && break; sleep 0.05; done`;

export const LIMITED = `${
  print(...closing("claude", "API Error: 429 rate limit exceeded", { is_error: true }))
}; exit 1`;

/** A task that notes its start and its prompt, and then runs `script`. */
export function task(id, script = `echo ${id} > ${id}.txt`, more = {}) {
  const note = `printf %s "$prompt" > "$SCRATCH/${id}.prompt"; echo ${id} >> "$SCRATCH/started"`;
  return { id, brief: `Do ${id}.\n$ ${note}\n$ ${script}`, ...more };
}

/** A stand-in that keeps nothing in shared files, so that many can run at once. */
export function obedientWorker(cli) {
  return `#!/bin/sh
if [ "$1" = --version ]; then echo 1.0.0; exit; fi
prompt=$(cat)
${print(opening(cli))}
eval "$(printf '%s\\n' "$prompt" | sed -n 's/^\\$ //p')"
${reports(cli, undefined, undefined, cli === "claude" ? { total_cost_usd: 0.5 } : {})}
`;
}

export const statuses = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
export const paths = ({ changes }) => changes.map(({ path }) => path);

export class BatchWorld extends RunWorld {
  constructor() {
    super("claude");
    for (const cli of ["claude", "codex"]) this.write(`../bin/${cli}`, obedientWorker(cli), 0o755);
  }

  plan(tasks, more = {}) {
    this.write(FILE, JSON.stringify({ ...more, tasks }, null, 2));
  }

  batch(...flags: string[]) {
    return this.json("batch", FILE, ...flags);
  }

  #started() {
    return exists(join(this.root, "started")) ? this.read("../started").split("\n").filter(Boolean) : [];
  }

  /** The tasks that have started since this was last asked, in order. */
  takeStarted() {
    const ids = this.#started();
    this.write("../started", "");
    return ids;
  }

  hasStarted(...ids: string[]) {
    return until(`${ids} have started`, () => ids.every((id) => this.#started().includes(id)));
  }

  assertNoWorktree() {
    assert.equal(this.sh("git worktree list").trim().split("\n").length, 1, this.sh("git worktree list"));
    assert.equal(this.sh(`ls -A ${this.store}/worktrees 2>/dev/null || true`), "");
  }
}

export function test(name, body: (world: BatchWorld) => Promise<unknown>) {
  needs(CLAUDE_SANDBOX)(`batch: ${name}`, async () => {
    await using world = new BatchWorld();
    await body(world);
  });
}
