// What a supervisor process does with the order that `startSupervisor` sent it.
import { executeBatch, type Plan } from "./batch/mod.ts";
import type { RunHooks } from "./engine/types.ts";
import { execute } from "./runs/execute.ts";
import type { Member } from "./runs/members.ts";
import { resolvedSettingsSchema } from "./store/request.ts";
import type { Context } from "./system/context.ts";
import { isDelegateError, messageOf } from "./system/errors.ts";

type Order = { context: Context } & ({ plan: Plan } | Member | { abandoned: string });

/** Runs an order to its end. `announce` gets one line: the run's id and directory, or why it could not start. */
export async function supervise(
  order: Order,
  signal: AbortSignal,
  announce: (line: string) => void,
): Promise<void> {
  const hooks: RunHooks = {
    signal,
    onStart: ({ record: { id }, dir }) => announce(`${JSON.stringify({ id, dir })}\n`),
  };
  try {
    if ("plan" in order) {
      await executeBatch(order.plan, hooks, order.context);
    } else if ("abandoned" in order) {
      await (await import("./runs/abandoned.ts")).tidyAbandoned(order.abandoned, order.context);
    } else {
      const request = { ...resolvedSettingsSchema.parse(order.request), task: order.request.task };
      await execute(request, { ...order.options, ...hooks }, order.context);
    }
  } catch (error) {
    const kind = isDelegateError(error) ? error.kind : undefined;
    announce(`${JSON.stringify({ error: { kind, message: messageOf(error) } })}\n`);
  }
}
