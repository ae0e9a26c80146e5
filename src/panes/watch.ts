import { findAgent } from "../agents/load.ts";
import type { Context, Env } from "../system/context.ts";
import { openLockFile, stat } from "../system/files.ts";
import { join, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";
import { TaskMonitor, type Verdict } from "./monitor.ts";
import { captureScreen } from "./screen.ts";
import { sessionAt, stateOf, timeOf } from "./session.ts";
import { BlockedError, submit } from "./submit.ts";
import { literal, PaneError, tmux, unlessGone } from "./tmux.ts";

const HELD_POLL_MS = 250;
const REMIND_MS = 30_000;

/** What to watch, and whom to tell. */
export interface WatchOptions {
  /** The pane that gets the notices. */
  main: string;
  dir: string;
  timeoutMs: number;
  /** How often to look at the panes, whose death makes no file event. */
  pollMs: number;
  /** The worker's pane. If it is given, the watch goes on after the first notice, for the tasks that follow. */
  worker?: string;
  /** The CLI whose turn-end hook reports to the directory. */
  agent?: string;
}

/** A wait that any change in `dir` cuts short. */
function changesIn(dir: string): Disposable & { next(limitMs: number): Promise<void> } {
  let watcher: Deno.FsWatcher | undefined;
  let change = Promise.withResolvers<void>();
  (async () => {
    try {
      watcher = Deno.watchFs(dir, { recursive: false });
      for await (const { kind } of watcher) if (kind !== "access") change.resolve();
    } catch {
      // The system may have no watches left, and that error has no class of its own. Each wait then runs out.
    }
  })();
  return {
    async next(limitMs) {
      const timer = setTimeout(change.resolve, limitMs);
      await change.promise;
      clearTimeout(timer);
      change = Promise.withResolvers();
    },
    [Symbol.dispose]: () => watcher?.close(),
  };
}

function showMessage(main: string, text: string): void {
  // The text also passes through strftime. With no client attached there is nobody to show it to.
  unlessGone(() => tmux(["display-message", "-d", "5000", "-t", main, literal(text).replaceAll("%", "%%")]));
}

/** Tells the main pane of each verdict, and returns the last one. Ends when either pane does. */
async function notify(
  monitor: TaskMonitor,
  { main, pollMs, worker }: WatchOptions,
  env: Env,
): Promise<Verdict | undefined> {
  const stay = Boolean(worker);
  const { dir, verdicts } = monitor;
  using lock = openLockFile(join(dir, `.watching-${main}`));
  // Beside another watcher of the same main pane we only wait, so that it gets each notice once.
  let notifies = lock.tryLockSync(true);
  if (!notifies && stay) return;
  using changes = changesIn(dir);
  let [last, lookedAt, remindedAt]: [Verdict | undefined, number, number] = [undefined, 0, 0];

  /** False while the notice must be held back. */
  async function deliver(notice: string): Promise<boolean> {
    try {
      await submit(main, notice, { polite: true }, env);
    } catch (error) {
      const isHeld = error instanceof BlockedError;
      if (!isHeld || Date.now() - remindedAt > REMIND_MS) {
        showMessage(
          main,
          `${notice} (${isHeld ? "held until the input is clear" : "could not be submitted"})`,
        );
        remindedAt = Date.now();
      }
      if (isHeld) return false;
      if (!stay) throw error;
    }
    remindedAt = 0;
    return true;
  }

  for (;; await changes.next(verdicts.length ? HELD_POLL_MS : pollMs)) {
    monitor.checkFiles();
    if (
      notifies && !monitor.isOver && (!verdicts.length || remindedAt) && Date.now() - lookedAt >= pollMs - 10
    ) {
      lookedAt = Date.now();
      if (captureScreen(main).dead) throw new PaneError(`the main pane ${main} has ended`);
      monitor.checkWorker();
    }
    // Only the watcher that holds the lock looks for failures. If it has gone, we take over.
    if (!notifies && timeOf(dir, "failed")) return "AI_FAILED";
    notifies ||= !verdicts.length && lock.tryLockSync(true);
    while (verdicts.length && (!notifies || await deliver(`[${verdicts[0]}] ${dir}`))) {
      last = verdicts.shift();
      if (!stay) return last;
    }
    if (monitor.isOver && !verdicts.length) return last;
  }
}

/**
 * Watches a directory, and returns its absolute path once the last task is done.
 * @throws {PaneError} if that task failed, or the session was closed.
 */
export async function watchPane(options: WatchOptions, { cwd, env }: Context): Promise<string> {
  const [main, dir] = [captureScreen(options.main).pane, resolve(cwd, options.dir)];
  if (!stat(dir)?.isDirectory) throw new PaneError(`${quote(dir)} is not a directory: name one that exists`);
  const cli = options.agent ? (await findAgent(options.agent, "--agent")).interactive : undefined;
  const monitor = new TaskMonitor(dir, options.timeoutMs, options.worker ?? sessionAt(dir)?.pane, cli);
  if (await notify(monitor, { ...options, main }, env) === "AI_DONE") return dir;
  throw new PaneError(`${dir} was not done: ${stateOf(dir, false).reason ?? "the session was closed"}`);
}
