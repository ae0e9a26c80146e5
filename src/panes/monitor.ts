// Decides, from a session's files and its pane, when a task has ended and how.
import type { Interactive, TurnEnd } from "../agents/types.ts";
import { formatDuration } from "../system/duration.ts";
import { systemCode } from "../system/errors.ts";
import { listNames, readJson, remove, replaceFile, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { readInput } from "./input.ts";
import { captureScreen } from "./screen.ts";
import { fileOf, saveScreen, timeOf } from "./session.ts";
import { unlessGone } from "./tmux.ts";

/** One `touch` or `echo` stamps a file more than once. */
const SAME_WRITE_MS = 500;

/**
 * A turn-end hook that drops its JSON, given as an argument or on stdin, into the session's directory. It runs
 * outside the worker's sandbox, so it is plain `sh`: our own program may lie in the tree that the worker edits.
 */
export function hookArgv(dir: string): string[] {
  const script =
    'f=$(mktemp "$0/turn-XXXXXX") && { if [ $# = 0 ]; then cat; else printf %s "$1"; fi; } >"$f" && mv "$f" "$f.json"';
  return ["/bin/sh", "-c", script, dir];
}

/** The end of a task. */
export type Verdict = "AI_DONE" | "AI_FAILED";

/** Follows one session. Each ending is added to `verdicts` once. */
export class TaskMonitor {
  readonly verdicts: Verdict[] = [];
  #hasEnded = false;
  #isLate = false;
  #began = Date.now();
  #done?: Deno.FileInfo;
  /** The worker made `done` itself, so the end of that turn is no news. */
  #announced = false;
  #screenFailure?: string;

  constructor(
    readonly dir: string,
    readonly timeoutMs: number,
    readonly pane?: string,
    readonly cli?: Interactive,
  ) {}

  /** Nothing more will happen: the pane has gone, or the deadline has passed and no new task has come. */
  get isOver(): boolean {
    return this.#hasEnded || this.#isLate;
  }

  get #isRunning(): boolean {
    return !timeOf(this.dir, "done") && !timeOf(this.dir, "failed");
  }

  #fail(reason: string): void {
    if (this.pane) saveScreen(this.dir, this.pane);
    try {
      replaceFile(fileOf(this.dir, "failed"), `${reason}\n`);
    } catch (error) {
      if (!systemCode(error)) throw error;
      // With the disk full the notice still goes out, but only once.
      this.#hasEnded = true;
    }
    this.verdicts.push("AI_FAILED");
  }

  #noteDone(): boolean {
    const [last, now] = [this.#done, stat(fileOf(this.dir, "done"))];
    this.#done = now?.isFile ? now : undefined;
    const isNew = this.#done && (!last || Number(last.birthtime) !== Number(now!.birthtime) ||
      Number(now!.mtime) - Number(last.mtime) > SAME_WRITE_MS);
    if (!isNew) return false;
    remove(fileOf(this.dir, "failed"));
    this.verdicts.push("AI_DONE");
    return true;
  }

  #endTurn({ answer, failure }: TurnEnd): void {
    const announced = this.#announced;
    this.#announced = false;
    if (answer) replaceFile(fileOf(this.dir, "answer.md"), `${answer.trimEnd()}\n`);
    else remove(fileOf(this.dir, "answer.md"));
    if (announced) return;
    if (failure) return this.#fail(failure);
    replaceFile(fileOf(this.dir, "done"), "");
    this.#done = undefined;
    this.#noteDone();
  }

  /** Reads the directory. Cheap enough for every file event. */
  checkFiles(): void {
    if (!stat(this.dir) || timeOf(this.dir, "closed")) {
      this.#hasEnded = true;
      this.verdicts.length = 0;
      return;
    }
    if (this.#isRunning) this.#isLate = false;
    if (this.#noteDone()) this.#announced = true;
    const hook = this.cli?.hook;
    if (!hook) return;
    for (const name of listNames(this.dir).filter((name) => /^turn-\w+\.json$/.test(name))) {
      const turn = hook.read(readJson(join(this.dir, name)) ?? {});
      remove(join(this.dir, name));
      if (turn) this.#endTurn(turn);
    }
  }

  /** Looks at the worker's pane and at the clock. */
  checkWorker(): void {
    const screen = this.pane ? unlessGone(() => captureScreen(this.pane!)) : undefined;
    // The files are read after the pane, since a worker may have finished just before it exited.
    this.checkFiles();
    if (this.isOver) return;
    const isLate = this.#isRunning && Date.now() > (timeOf(this.dir, "task") ?? this.#began) + this.timeoutMs;
    const isGone = Boolean(this.pane && (!screen || screen.dead));
    [this.#isLate, this.#hasEnded] = [isLate, isGone];
    if (!this.#isRunning) return;
    if (isGone) return this.#fail(`the worker's pane ${this.pane} ended before its task was done`);
    if (isLate) return this.#fail(`the deadline of ${formatDuration(this.timeoutMs)} passed`);
    const failure = screen && readInput(screen).state === "empty"
      ? this.cli?.failureIn?.(screen.lines.slice(0, screen.y))
      : undefined;
    // The last task's error stays on the screen until the new task is drawn, so an error must be seen twice.
    if (failure && failure === this.#screenFailure) this.#endTurn({ failure });
    this.#screenFailure = failure;
  }
}
