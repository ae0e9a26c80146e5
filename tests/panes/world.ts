// A scratch world with a tmux server of its own, whose first pane is the caller's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../src/system/text.ts";
import { needs } from "../support/programs.ts";
import { exists, readText, Scratch, until } from "../support/scratch.ts";

export const test = needs(["tmux"]);

export class PaneWorld extends Scratch {
  socket = join(this.root, "tmux");
  main = "%0";
  #logs = 0;

  /** The main pane is a stand-in interface, and the default shell is a bash with a plain prompt. */
  constructor() {
    super();
    this.write("../home/.bashrc", "PS1='$ '\n");
    const config = this.write("../tmux.conf", 'set -g default-command "exec bash"\n');
    this.tmux("-f", config, "new-session", "-d", "-x", "200", "-y", "50", ...this.#tuiArgv("main"));
    Object.assign(this.env, { TMUX: `${this.socket},0,0`, TMUX_PANE: this.main });
  }

  #tuiArgv(name, ...args) {
    return ["node", join(import.meta.dirname!, "tui.mjs"), join(this.root, `${name}.log`), ...args];
  }

  tmux(...args: string[]) {
    return this.sh(["tmux", "-u", "-S", this.socket, ...args].map(shellWord).join(" ")).trimEnd();
  }

  screen(pane) {
    return this.tmux("capture-pane", "-p", "-J", "-t", pane);
  }

  shows(pane, pattern) {
    return until(`${pane} shows ${pattern}`, () => pattern.test(this.screen(pane)), 60_000).catch((error) => {
      throw new Error(`${error.message}:\n${this.screen(pane)}`);
    });
  }

  /** A new window that runs a command. */
  open(...argv: string[]) {
    return this.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", ...argv);
  }

  /** Another stand-in interface, and what has been submitted to it. */
  async openTui(...args: string[]) {
    const name = `tui${this.#logs++}`;
    const pane = this.open(...this.#tuiArgv(name, ...args));
    await this.shows(pane, /❯/);
    return { pane, submitted: () => this.submitted(name) };
  }

  /** A command line that starts a stand-in interface. */
  tuiCommand(name) {
    return this.#tuiArgv(name).map(shellWord).join(" ");
  }

  async openDialog(pane) {
    await this.shows(pane, /❯/);
    Deno.kill(Number(this.tmux("display-message", "-p", "-t", pane, "#{pane_pid}")), "SIGUSR2");
    await this.shows(pane, /proceed/);
  }

  submitted(name = "main") {
    const log = join(this.root, `${name}.log`);
    return exists(log) ? readText(log).split("\n").slice(0, -1).map((line) => JSON.parse(line)) : [];
  }

  /** What the main pane was sent, once that is at least `count` messages. */
  async notices(count) {
    await until(`the main pane has ${count} notices`, () => this.submitted().length >= count, 60_000);
    return this.submitted();
  }

  pane(...args: string[]) {
    return this.run("delegate", ["pane", ...args]);
  }

  /** Runs a pane command that must succeed, and returns its output. */
  async ok(...args: string[]) {
    const { code, stdout, stderr } = await this.pane(...args);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Runs `spawn` or `run`. */
  async session(...args: string[]) {
    await this.shows(this.main, /❯/);
    const [pane, dir] = (await this.ok(...args.length ? args : ["spawn", this.main])).split("\n");
    return { pane, dir, write: (name, text = "") => Deno.writeTextFileSync(join(dir, name), text) };
  }

  watchers() {
    return this.sh("ps -eww -o args=").split("\n").filter((line) =>
      / pane watch /.test(line) && line.includes(this.root)
    );
  }

  noWatcherLeft() {
    return until("the watchers have ended", () => !this.watchers().length);
  }

  override async [Symbol.asyncDispose]() {
    this.sh(`tmux -S ${this.socket} kill-server || :`);
    await this.noWatcherLeft();
    await super[Symbol.asyncDispose]();
  }
}
