// A private world for one test: a home, a store, a repository, and stand-in workers on PATH.
import { dirname, join } from "node:path";
import { systemPrograms } from "./programs.ts";

/** Where `tests/run.ts` put the executables under test. */
export const executables = Deno.env.get("DELEGATE_TEST_BIN")!;
const sharedCache = Deno.env.get("DELEGATE_TEST_CACHE");

/** Polls until `check` gives something truthy, and returns that. */
export async function until(what, check, timeoutMs = 30_000) {
  for (const end = Date.now() + timeoutMs; Date.now() < end;) {
    const found = await check();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`timed out waiting until ${what}`);
}

export function exists(path) {
  try {
    Deno.lstatSync(path);
    return true;
  } catch {
    return false;
  }
}

export const readText = (path) => Deno.readTextFileSync(path);
export const readJson = (path) => JSON.parse(readText(path));

/** Whether a process runs. A zombie does not. */
export function isAlive(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^[^Z]/.test(new TextDecoder().decode(stdout).trim());
}

export class Scratch {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "delegate-test-" }));
  home = join(this.root, "home");
  bin = join(this.root, "bin");
  /** Links to the system programs that `programs.ts` lists. */
  system = join(this.root, "system");
  tmp = join(this.root, "tmp");
  repo = join(this.root, "repo");
  /** The whole environment of what the test starts. PATH leaves out the user's own CLIs. */
  env: Record<string, string> = {
    PATH: `${this.bin}:${this.system}`,
    HOME: this.home,
    TMPDIR: this.tmp,
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    GIT_CONFIG_NOSYSTEM: "1",
    SCRATCH: this.root,
    // With a cache in each home, every test would compile the bundles anew.
    ...sharedCache && { DENO_DIR: sharedCache },
  };
  #children: Deno.ChildProcess[] = [];
  #launcher: string[] = [];

  /** The repository starts with one commit, which holds `a.txt`. */
  constructor() {
    for (const dir of [this.home, this.bin, this.system, this.tmp, this.repo]) Deno.mkdirSync(dir);
    for (const [name, path] of systemPrograms) Deno.symlinkSync(path!, join(this.system, name!));
    this.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    this.write("a.txt", "one\n");
    this.sh("git init -q -b main && git add . && git commit -q -m start");
  }

  /** Takes system programs off PATH, as on a machine that lacks them. */
  hide(...names: string[]) {
    for (const path of names.map((name) => join(this.system, name))) if (exists(path)) Deno.removeSync(path);
  }

  /**
   * From here on, `start` and `run` act as an ordinary user even if the tests run as root: file modes bind, and
   * the uid is not 0. A user namespace does that, since another account could not reach a Deno in root's home.
   */
  dropRoot() {
    if (Deno.uid() !== 0) return;
    this.#launcher = [join(this.system, "unshare"), "--map-user=1000", "--map-group=1000"];
  }

  /** Writes a file, by a path relative to the repository, and returns its full path. */
  write(path, content, mode?) {
    const full = join(this.repo, path);
    Deno.mkdirSync(dirname(full), { recursive: true });
    Deno.writeFileSync(full, typeof content === "string" ? new TextEncoder().encode(content) : content, {
      mode,
    });
    return full;
  }

  read(path) {
    return readText(join(this.repo, path));
  }

  /** Runs set-up commands in the repository and returns their output. A failure throws. */
  sh(script, cwd = this.repo) {
    const done = new Deno.Command("/bin/sh", { args: ["-ec", script], cwd, env: this.env, clearEnv: true })
      .outputSync();
    if (!done.success) throw new Error(`${script}: ${new TextDecoder().decode(done.stderr)}`);
    return new TextDecoder().decode(done.stdout);
  }

  /** Puts a stand-in CLI on PATH. It answers `--version`, notes how it was called, then runs `script`. */
  worker(name, script, version = "echo 1.0.0") {
    const note = `"${this.root}/${name}"`;
    this.write(
      `../bin/${name}`,
      `#!/bin/sh\nif [ "$1" = --version ]; then ${version}; exit; fi\n` +
        `printf '%s\\0' "$@" > ${note}.argv; env > ${note}.env\n` +
        `case "$*" in *--input-format*) head -n 1;; *) cat;; esac > ${note}.stdin\n${script}\n`,
      0o755,
    );
  }

  /** How a stand-in was last called; undefined if it never was. */
  call(name) {
    const note = join(this.root, name);
    if (!exists(`${note}.stdin`)) return undefined;
    return {
      argv: readText(`${note}.argv`).split("\0").slice(0, -1),
      stdin: readText(`${note}.stdin`),
      env: Object.fromEntries(readText(`${note}.env`).split("\n").map((line) => line.split(/=(.*)/, 2))),
    };
  }

  /** Starts a program: one of our executables by its bare name, or any other by its path. */
  start(program, args: string[] = [], options: { stdin?; env?; cwd?; uid?; gid? } = {}) {
    const { stdin = "", env, cwd = this.repo, ...identity } = options;
    const path = program.includes("/") ? program : join(executables, program);
    const [command, ...rest] = [...this.#launcher, path, ...args];
    const child = new Deno.Command(command, {
      args: rest,
      cwd,
      env: { ...this.env, ...env },
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      ...identity,
    }).spawn();
    this.#children.push(child);
    // A program that refuses its arguments never reads its input.
    const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const done = Promise.all([child.output(), fed]).then(([{ code, signal, stdout, stderr }]) => ({
      code,
      signal,
      stdout: new TextDecoder().decode(stdout),
      // The line that names a new run is no complaint.
      stderr: new TextDecoder().decode(stderr).replace(/^delegate: run \w+ has started\n/gm, ""),
    }));
    return { child, done };
  }

  /** Runs a program to its end: `{code, signal, stdout, stderr}`. */
  run(...how: Parameters<Scratch["start"]>) {
    return this.start(...how).done;
  }

  /** Runs this Deno on the packages that it has fetched already, which a scratch home would hide. */
  async deno(args: string[], env = {}) {
    const info = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
    const { denoDir } = JSON.parse(new TextDecoder().decode(info.stdout));
    return this.run(Deno.execPath(), args, {
      env: { DENO_DIR: denoDir, DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1", ...env },
    });
  }

  async [Symbol.asyncDispose]() {
    for (const child of this.#children) await child[Symbol.asyncDispose]();
    await new Deno.Command("rm", { args: ["-rf", this.root] }).output();
  }
}
