// A repository in which many runs and one user work at once.
import { join } from "node:path";
import { bestEffort, ifExists } from "../../src/system/errors.ts";
import { parseJson } from "../../src/system/text.ts";
import { RunWorld } from "../commands/run_world.ts";
import { reports } from "../protocol/world.ts";
import { opening, print } from "../relay/world.ts";
import { executables, exists, readText } from "../support/scratch.ts";

/** It leaves a child in its group and one outside it, both deaf to SIGTERM, and edits as it goes. */
const worker = (cli) => `#!/bin/sh
if [ "$1" = --version ]; then echo 1.0.0; exit; fi
if [ "$1" = sandbox ]; then echo 'a stand-in has no sandbox' >&2; exit 1; fi
name=$(sed -n 's/.*Write \\([a-z0-9-]*\\)\\..*/\\1/p' | head -n 1)
${print(opening(cli))}
(trap '' TERM; exec sleep 300) &
(trap '' TERM; exec setsid sleep 300) &
for step in 1 2 3; do echo "$name $step" >> "$name.txt"; echo noise; sleep 0.04; done
eval "$WORKER_ALSO"
: > "$SCRATCH/$name.finished"
${reports(cli)}
`;

/** What the user edits: a tracked file, a staged one, an untracked one and an ignored one. */
const USER_FILES = ["a.txt", "staged.txt", "notes.txt", ".env"];

export class SoakWorld extends RunWorld {
  /** What each of the user's files should hold. */
  typed = new Map<string, string>();

  constructor() {
    super("claude");
    for (const cli of ["claude", "codex"]) this.write(`../bin/${cli}`, worker(cli), 0o755);
    this.env.PATH += `:${executables}`;
    this.sh(`echo .env > .gitignore; git add .; git commit -qm ignore
      echo staged > staged.txt; git add staged.txt; echo notes > notes.txt; echo KEY=1 > .env`);
    for (const path of USER_FILES) this.typed.set(path, this.read(path));
  }

  /** Appends, since writing the whole file would repair a loss. */
  userEdits(turn) {
    const [path, line] = [USER_FILES[turn % USER_FILES.length], `edit ${turn}\n`];
    Deno.writeTextFileSync(join(this.repo, path), line, { append: true });
    this.typed.set(path, this.typed.get(path) + line);
  }

  /** Whether a job's worker got to its end, and its work is in the checkout. */
  isDone(name) {
    return exists(join(this.root, `${name}.finished`)) &&
      ifExists(() => this.read(`${name}.txt`)) === [1, 2, 3].map((step) => `${name} ${step}\n`).join("");
  }

  /** Whether some run's files are being written into the checkout. */
  isDelivering() {
    return [...Deno.readDirSync(this.repo)].some(({ name }) => name.startsWith(".delegate-restore-"));
  }

  /** The published files that are not whole JSON. */
  unparseable() {
    return this.published().filter((path) => {
      const text = ifExists(() => readText(path));
      return text !== undefined && !parseJson(text);
    });
  }

  /** The user's files that do not hold what was typed. */
  lostEdits() {
    return [...this.typed].filter(([path, text]) => this.read(path) !== text).map(([path]) => path);
  }

  /** The live processes that descend from this world, or from one job in it. */
  processes(job?) {
    const marker = `\0${job ? `SOAK_JOB=${this.root}/${job}` : `SCRATCH=${this.root}`}\0`;
    const read = (pid, file) => bestEffort(() => readText(`/proc/${pid}/${file}`)) ?? "";
    return [...Deno.readDirSync("/proc")].map(({ name }) => Number(name))
      .filter((pid) => pid && `\0${read(pid, "environ")}`.includes(marker))
      .map((pid) => ({ pid, argv: read(pid, "cmdline").split("\0"), stat: read(pid, "stat") }))
      .map(({ stat, ...process }) => ({
        ...process,
        parent: Number(stat.split(") ").at(-1)!.split(" ")[1]),
      }));
  }

  /** Every JSON file that a caller may poll. */
  published() {
    const list = (dir) => ifExists(() => [...Deno.readDirSync(dir)]) ?? [];
    const below = (dir, depth) =>
      list(dir).flatMap(({ name, isDirectory }) => {
        if (isDirectory) return depth && name[0] !== "." ? below(join(dir, name), depth - 1) : [];
        return /^(run|result|.*_(observe|req|res))\.json$/.test(name) ? [join(dir, name)] : [];
      });
    return [...below(join(this.store, "runs"), 2), ...below(this.out, 1), ...below(this.work, 1)];
  }

  override async [Symbol.asyncDispose]() {
    for (const { pid } of this.processes()) bestEffort(() => Deno.kill(pid, "SIGKILL"));
    await super[Symbol.asyncDispose]();
  }
}
