import type { Outcome, RunHooks } from "../../../mod.ts";
import { formatDuration } from "../../../system/duration.ts";
import { printError } from "../../../system/stdio.ts";
import { fit } from "../../../system/fit.ts";
import { isLiveTerminal, terminalSize } from "../../../system/terminal.ts";
import { every } from "../../../system/timers.ts";
import { formatCount } from "./describe.ts";

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_MS = 250;

/** A caller whose time runs out still has the id, to look the run up by. */
export function announce({ record: { id } }: Outcome): void {
  printError(`delegate: run ${id} has started\n`);
}

/** One live line on stderr: the time, the current tool, tokens. Off a terminal, only the run's id. */
export function progressLine(): Disposable & { hooks: RunHooks } {
  if (!isLiveTerminal(Deno.stderr)) return { hooks: { onStart: announce }, [Symbol.dispose](): void {} };
  const startedAt = Date.now();
  let id = "";
  let doing = "starting";
  let tokens = 0;
  const stop = every(REDRAW_MS, () => {
    const parts = [
      formatDuration(Date.now() - startedAt),
      id,
      tokens && `${formatCount(tokens)} tokens`,
      doing,
    ];
    printError(CLEAR_LINE + fit(parts.filter(Boolean).join("  "), terminalSize().columns - 1));
  });
  return {
    hooks: {
      onStart: ({ record }) => void (id = record.id),
      onCommand: (command) => void (doing = `$ ${command}`),
      onProgress({ transcript: { activity, retries, liveTokens = 0 } }) {
        doing = retries ? `retrying (${retries})` : activity ?? "thinking";
        tokens = liveTokens;
      },
    },
    [Symbol.dispose]() {
      stop();
      printError(CLEAR_LINE);
    },
  };
}
