import { readRecord } from "../../../store/read.ts";
import { isUnderCodexSandboxHelper } from "../../../system/codex_sandbox.ts";
import { UserError } from "../../../system/errors.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import type { Call, Reply } from "../command.ts";
import { carryOut, type Order } from "../../../runs/execute.ts";
import { progressLine } from "../output/progress_line.ts";
import { runReply } from "../output/reply.ts";
import { startSupervisor } from "../../../runs/supervisor.ts";

/** Hands `input` to a supervisor that outlives us, and answers once its run has started. */
export async function detach(command: string, input: object): Promise<Reply> {
  if (isUnderCodexSandboxHelper()) {
    throw new UserError(
      "--detach cannot work in Codex's sandbox, where background processes die with the command: " +
        "run it in the foreground and keep waiting on it, or with escalated permissions",
    );
  }
  const { id, dir } = await startSupervisor(command, input, true);
  return { ...runReply({ id, dir, record: readRecord(dir)! }), exitCode: 0 };
}

/** Runs an order as the command line asks: here, or in the background. */
export async function start(asked: Order, { flags, invocation }: Call): Promise<Reply> {
  const order = { ...asked, script: invocation.script };
  if (flags.detach) return await detach("_run", order);
  using progress = progressLine();
  const { record, dir } = await carryOut(order, {
    signal: listenForInterrupt(invocation.wrapperPid),
    ...progress?.hooks,
  });
  return runReply({ id: record.id, dir, record });
}
