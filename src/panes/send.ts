import type { Context } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { captureScreen } from "./screen.ts";
import { beginTask, openSessions } from "./session.ts";
import { startWatcher } from "./spawn.ts";
import { submit } from "./submit.ts";
import { tmux } from "./tmux.ts";

/** The pane option that holds the last line sent, below which output is new. */
export const LAST_SENT = "@delegate_sent";

/** Messages that ask for no work, and so leave the last result standing. */
const HOUSEKEEPING = /^\s*(exit|\/(exit|quit|clear|compact|new))\s*$/;

/** Submits a message, and returns the pane's id. In a session's pane it begins a task, which will be notified. */
export async function sendToPane(target: string, text: string, { env }: Context): Promise<string> {
  const { pane } = captureScreen(target);
  const session = openSessions().find((session) =>
    session.pane === pane && bestEffort(() => stat(session.dir))
  );
  await submit(pane, text, {
    beforeEnter(echo) {
      tmux(["set-option", "-p", "-t", pane, LAST_SENT, encodeURIComponent(echo.trimEnd())]);
      if (!session || HOUSEKEEPING.test(text)) return;
      beginTask(session.dir);
      startWatcher(session, env);
    },
  }, env);
  return pane;
}
