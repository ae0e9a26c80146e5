// A world that has no Delegate until a test installs one, and what every installation must be able to do.
import assert from "node:assert/strict";
import { join } from "node:path";
import { HOLD, obedientWorker, paths, task } from "../commands/batch_world.ts";
import { PaneWorld } from "../panes/world.ts";
import { CLAUDE_SANDBOX } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";

/** The system programs that these tests need. */
export const PROGRAMS = ["tmux", "npm", ...CLAUDE_SANDBOX];

export const SKILLS = ["delegate", "delegate-chore", "codex-delegate", "tmux-ai"];

/** The path of an installed script, from the repository. */
export const script = (skill, name) => `.claude/skills/${skill}/scripts/${name}`;

/** The command that the `delegate` skill gives. */
export const SKILL_COMMAND = `bash ${script("delegate", "delegate.sh")}`;

export class UserWorld extends PaneWorld {
  #files = 0;

  constructor() {
    super();
    this.write("../bin/codex", obedientWorker("codex"), 0o755);
  }

  /** Runs a command line that must succeed, as a user types it. `args` are added as they are. */
  async types(line, args: string[] = [], stdin = "") {
    const { code, stdout, stderr } = await this.run("/bin/sh", ["-c", `${line} "$@"`, "sh", ...args], {
      stdin,
    });
    assert.equal(code, 0, `${line} ${args.join(" ")}:\n${stdout}${stderr}`);
    return stdout;
  }

  async json(line, ...args: string[]) {
    return JSON.parse(await this.types(line, [...args, "--json"]));
  }

  /** Has `delegation` hand over a brief, and asserts that the worker did it. */
  async delegates(delegation: (brief: string, file: string) => Promise<unknown>) {
    const file = `made-${this.#files++}.txt`;
    await delegation(`# Objective\nMake a file.\n$ echo made > ${file}\n`, file);
    assert.equal(this.read(file), "made\n");
  }

  /** The watcher is another copy of our program, which tmux starts. */
  async watchesPane(spawn) {
    await this.shows(this.main, /❯/);
    const before = this.submitted().length;
    const [, dir] = (await this.types(spawn, [this.main])).split("\n");
    this.sh("touch done", dir);
    assert.equal((await this.notices(before + 1)).at(-1), `[AI_DONE] ${dir}`);
  }

  /** A checked run, and each command that starts our program again. */
  async commandWorks(delegate) {
    await this.delegates(async (brief, file) => {
      const run = await this.json(delegate, "run", brief, "--verify", `test -f ${file}`);
      assert.deepEqual([paths(run), run.checks[0].exitCode], [[file], 0]);
    });
    await this.delegates(async (brief) => {
      const { id } = await this.json(delegate, "run", brief, "--detach");
      await this.types(delegate, ["wait", id]);
    });
    await this.delegates(async (brief) => {
      const file = this.write("../tasks.json", JSON.stringify({ tasks: [{ id: "a", brief }] }));
      const { id } = await this.json(delegate, "batch", file);
      await this.types(delegate, ["apply", id]);
    });
    await this.watchesPane(`${delegate} pane spawn`);
  }

  /** A delegation through each kind of script, called as its skill says. */
  async scriptsWork(relay = `node ${script("codex-delegate", "relay.mjs")}`) {
    await this.delegates((brief) => this.types(relay, [], brief));
    await this.delegates(async (brief) => {
      const args = ["chore", "DELEGATE_CHORE_MODEL", "gpt-5.1", "", ""];
      const answer = await this.types(`bash ${script("delegate-chore", "run.sh")}`, args, brief);
      assert.equal(JSON.parse(answer).status, "completed");
    });
    await this.watchesPane(`bash ${script("tmux-ai", "spawn.sh")}`);
  }

  /**
   * Calls `upgrade` while each of `commands` has a run and a batch under way. Each batch has a task that starts
   * only afterwards, and the user has files of their own among the skills.
   */
  async survives(commands: string[], upgrade: () => Promise<unknown>) {
    const [edited, added] = ["SKILL.md", "notes.md"].map((name) => `.claude/skills/tmux-ai/${name}`);
    for (const path of [edited, added]) this.write(path, "mine\n");
    const live = commands.flatMap((delegate, at) => {
      const tasks = [task(`held${at}`, HOLD), task("later", undefined, { needs: `held${at}` })];
      const file = this.write(`../live-${at}.json`, JSON.stringify({ tasks }));
      const { brief } = task(`run${at}`, `${HOLD}; echo later > later.txt`);
      return [
        this.json(delegate, "batch", file),
        this.json(delegate, "run", brief, "--worktree", "--verify", "test -f later.txt"),
      ];
    });
    const ended = Promise.allSettled(live);
    try {
      const started = () =>
        exists(join(this.root, "started")) ? this.read("../started").match(/\n/g)?.length : 0;
      await until("every worker has started", () => started() === live.length, 60_000);
      await upgrade();
      const { code, stdout, stderr } = await this.run("/bin/sh", ["-c", "delegate install --json"]);
      assert(stdout, stderr);
      const { written, kept } = JSON.parse(stdout);
      assert.deepEqual([code, kept], [1, [edited]]);
      assert(written.includes(".agents/delegate/delegate.mjs"), stdout);
      assert.equal(started(), live.length);
    } finally {
      this.write("../open", "");
      await ended;
    }
    for (const run of await Promise.all(live)) assert.deepEqual(paths(run), ["later.txt"]);
    for (const path of [edited, added]) assert.equal(this.read(path), "mine\n");
  }
}
