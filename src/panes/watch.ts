import { attempt } from "../system/errors.ts";
import { join } from "../system/path.ts";
import { look } from "./screen.ts";
import { timeOf } from "./session.ts";
import { Blocked, submit } from "./submit.ts";
import { literal, PaneError, tmux } from "./tmux.ts";
import type { Referee, Verdict } from "./verdicts.ts";

const HELD_POLL_MS = 250;
const REMIND_MS = 30_000;

/** How to watch. */
export interface Watch {
  main: string;
  /** How often to look at the panes, whose death makes no file event. */
  pollMs: number;
  /** Go on after the first notice, for the tasks that follow. */
  stay: boolean;
}

/** A wait that any change in `dir` cuts short. Where the system has no watches left, it is only a wait. */
function changesIn(dir: string): Disposable & { next(limitMs: number): Promise<void> } {
  const watcher = attempt(() => Deno.watchFs(dir, { recursive: false }));
  let change = Promise.withResolvers<void>();
  (async () => {
    for await (const { kind } of watcher ?? []) if (kind !== "access") change.resolve();
  })().catch(() => {});
  return {
    async next(limitMs) {
      const timer = setTimeout(change.resolve, limitMs);
      await change.promise;
      clearTimeout(timer);
      change = Promise.withResolvers();
    },
    [Symbol.dispose]: () => attempt(() => watcher?.close()),
  };
}

function showMessage(main: string, text: string): void {
  // The text also passes through strftime. With no client attached there is nobody to show it to.
  attempt(() => tmux(["display-message", "-d", "5000", "-t", main, literal(text).replaceAll("%", "%%")]));
}

/** Tells the main pane of each verdict, and returns the last one. Ends when either pane does. */
export async function watch(referee: Referee, { main, pollMs, stay }: Watch): Promise<Verdict | undefined> {
  const { dir, verdicts } = referee;
  using lock = Deno.openSync(join(dir, `.watching-${main}`), { create: true, write: true, mode: 0o600 });
  // Beside another watcher of the same main pane we only wait, so that it gets each notice once.
  let speaks = lock.tryLockSync(true);
  if (!speaks && stay) return;
  using changes = changesIn(dir);
  let [last, lookedAt, remindedAt]: [Verdict | undefined, number, number] = [undefined, 0, 0];

  /** False while the notice must be held back. */
  async function deliver(notice: string): Promise<boolean> {
    try {
      await submit(main, notice, { polite: true });
    } catch (error) {
      const isHeld = error instanceof Blocked;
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
    referee.checkFiles();
    if (
      speaks && !referee.isOver && (!verdicts.length || remindedAt) && Date.now() - lookedAt >= pollMs - 10
    ) {
      lookedAt = Date.now();
      if (look(main).dead) throw new PaneError(`the main pane ${main} has ended`);
      referee.checkWorker();
    }
    // Failures are for the watcher that speaks to find. If it has gone, we take its place.
    if (!speaks && timeOf(dir, "failed")) return "AI_FAILED";
    speaks ||= !verdicts.length && lock.tryLockSync(true);
    while (verdicts.length && (!speaks || await deliver(`[${verdicts[0]}] ${dir}`))) {
      last = verdicts.shift();
      if (!stay) return last;
    }
    if (referee.isOver && !verdicts.length) return last;
  }
}
