// A Windows user's machine: a repository and a profile of their own, and a real CLI on a scripted model.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { SCRIPTABLE } from "../../src/doctor/self_test/model.ts";
import { ModelServer } from "../support/model_server.ts";

/** The folder of the bundles. */
export const LIB = join(import.meta.dirname!, "lib");
const decode = (bytes) => new TextDecoder().decode(bytes);

export class WindowsWorld {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "a user " }));
  repo = join(this.root, "repo");
  home = join(this.root, "home");
  bin = join(this.root, "bin");
  model = new ModelServer();
  env: Record<string, string>;

  constructor() {
    const { claude, codex } = SCRIPTABLE;
    const redirections = [claude, codex].map(({ redirect }) => redirect(this.model.url));
    this.env = {
      Path: `${this.bin};${Deno.env.get("Path")}`,
      ...Object.fromEntries(["SystemRoot", "ComSpec", "PATHEXT"].map((name) => [name, Deno.env.get(name)!])),
      ...Object.fromEntries(["USERPROFILE", "LOCALAPPDATA", "APPDATA"].map((name) => [name, this.home])),
      ...{
        TEMP: join(this.root, "tmp"),
        CODEX_HOME: join(this.home, ".codex"),
        DENO_DIR: join(LIB, "../cache"),
      },
      ...Object.assign({}, ...redirections.map(({ env }) => env)),
    };
    for (const [path, text] of Object.entries(redirections[1].files!)) this.write(`../home/${path}`, text);
    this.write("../tmp/.keep", "");
    this.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    this.write("a.txt", "one\r\n");
  }

  write(path, text) {
    const full = join(this.repo, path);
    Deno.mkdirSync(dirname(full), { recursive: true });
    Deno.writeTextFileSync(full, text);
    return full;
  }

  read(path) {
    return Deno.readTextFileSync(join(this.repo, path));
  }

  start(program, args, env = {}) {
    const options = { args, cwd: this.repo, env: { ...this.env, ...env }, clearEnv: true };
    return new Deno.Command(program, { ...options, stdin: "piped", stdout: "piped", stderr: "piped" })
      .spawn();
  }

  /** Runs a program that must exit with `code`, and gives its output. */
  async run(program, args, { code = 0, stdin = "", env = {} } = {}) {
    const child = this.start(program, args, env);
    await new Blob([stdin]).stream().pipeTo(child.stdin);
    const done = await child.output();
    assert.equal(done.code, code, `${args}: ${decode(done.stdout)}${decode(done.stderr)}`);
    return decode(done.stdout);
  }

  git(...args) {
    return this.run("git", args);
  }

  /** The arguments with which Deno starts one of our entries. */
  entry(name, ...args) {
    return ["run", "-A", "-q", "--no-config", join(LIB, `${name}.mjs`), ...args];
  }

  async delegate(args, options?) {
    return JSON.parse(await this.run(Deno.execPath(), this.entry("delegate", ...args, "--json"), options));
  }

  /** Puts a stand-in for Codex on Path, as npm would. It runs the JavaScript in `script`. */
  standIn(script) {
    const text = JSON.stringify({ status: "completed", report_markdown: "# Summary\nDone." });
    const events = [
      { type: "thread.started", thread_id: "01a2d767-45e8-7cf0-b7a4-574fb42ba856" },
      { type: "item.completed", item: { type: "agent_message", text } },
      { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 1 } },
    ];
    this.write(
      "../bin/cli.cjs",
      `const fs = require("node:fs");
      if (process.argv.includes("--version")) process.exit();
      ${script}
      console.log(${JSON.stringify(events.map((event) => JSON.stringify(event)).join("\n"))});`,
    );
    this.write("../bin/codex.cmd", '"%_prog%" "%dp0%\\cli.cjs" %*\r\n');
  }
}
