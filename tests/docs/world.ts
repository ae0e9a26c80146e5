// A reader's machine: Delegate on PATH, a project, tmux, and stand-ins for the CLIs and tools that examples name.
import assert from "node:assert/strict";
import { join } from "node:path";
import { subjects, World as AgentWorld } from "../agents/world.ts";
import { PaneWorld } from "../panes/world.ts";
import { reports } from "../protocol/world.ts";
import { finish, opening, print } from "../relay/world.ts";
import { CLAUDE_SANDBOX } from "../support/programs.ts";
import { executables, readText } from "../support/scratch.ts";

/** The system programs that the examples need. */
export const PROGRAMS = ["tmux", ...CLAUDE_SANDBOX];

const REVIEW = { summary: "Fine.", findings: [] };

/** Adds a file that holds its prompt, unless it was started to read. */
const work = (cli) => `${print(opening(cli))}
case " $* " in *" read-only "* | *" plan "*) cat > /dev/null ;; *) cat > "$(mktemp work-XXXXXX)" ;; esac
{ echo "$*"; cat "$(printf '%s\\n' "$@" | grep 'schema.json$')"; } 2> /dev/null | grep -q findings || { ${
  reports(cli)
}; exit; }
${finish(cli, JSON.stringify(REVIEW), { structured_output: REVIEW })}`;

export class ReaderWorld extends PaneWorld {
  #others = new AsyncDisposableStack();

  constructor() {
    super();
    this.env.PATH += `:${executables}`;
    Object.assign(this.env, { ANTHROPIC_API_KEY: "dummy", CODEX_API_KEY: "dummy" });
    const tui = readText(join(import.meta.dirname!, "../panes/tui.mjs")).replace(
      "stand-in ready",
      "Ask Codex ·",
    );
    const codexTui = `exec node ${this.write("../codex.mjs", tui)} ${this.root}/codex.log`;
    const version = '[ "$1" != --version ] || { echo 1.0.0; exit; }';
    this.program("claude", `${version}\n${work("claude")}`);
    this.program("codex", `${version}\n[ ! -t 0 ] || ${codexTui}\n${work("codex")}`);
    for (const tool of ["npm", "go"]) this.program(tool, "");
  }

  program(name, script) {
    this.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Adds a stand-in for each other CLI that `text` chooses. */
  addAgentsOf(text) {
    for (const { key, agent, given } of subjects) {
      if (["claude", "codex"].includes(key) || !new RegExp(`--(agent|implementer) ${key}\\b`).test(text)) {
        continue;
      }
      const other = this.#others.use(new AgentWorld({ agent, given, door: "run" }));
      other.succeeds();
      Deno.symlinkSync(join(other.bin, agent.binary), join(this.bin, agent.binary));
    }
  }

  /** Runs a script, of which every command must succeed. */
  async follows(script, options = {}) {
    const { code, stdout, stderr } = await this.run("/bin/bash", ["-euo", "pipefail", "-c", script], options);
    assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
  }

  override async [Symbol.asyncDispose]() {
    await this.#others.disposeAsync();
    await super[Symbol.asyncDispose]();
  }
}
