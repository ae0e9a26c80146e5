import { fromLibc } from "./libc.ts";
import { isWindows } from "./path.ts";
import { every } from "./timers.ts";

const SIGNAL_NUMBERS: Record<string, number> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGKILL: 9,
  SIGTERM: 15,
};

const SIGACTION = { parameters: ["i32", "pointer", "buffer"], result: "i32" } as const;
const SIGNAL = { parameters: ["i32", "u64"], result: "u64" } as const;
const SIG_IGN = 1n;

/** Whether our caller had us ignore a closing terminal, as `nohup` does. */
function isHangupIgnored(): boolean {
  // A `struct sigaction` begins with its handler.
  const action = new BigUint64Array(32);
  fromLibc("sigaction", SIGACTION).call(SIGNAL_NUMBERS.SIGHUP, null, action);
  return action[0] === SIG_IGN;
}

/** The exit code by which a shell reports one of the signals that stop a run. */
export function exitCodeFor(signal: string): number {
  return 128 + SIGNAL_NUMBERS[signal];
}

/**
 * Aborts, with the signal's name as its reason, when the caller asks us to stop.
 * A wrapper in front of us that vanishes was killed, and counts as SIGKILL.
 */
export function listenForInterrupt(wrapperPid?: number): AbortSignal {
  const interrupt = new AbortController();
  const ignoresHangup = !isWindows && isHangupIgnored();
  const signals: Deno.Signal[] = isWindows
    ? ["SIGINT", "SIGBREAK"]
    : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
  for (const signal of signals) {
    Deno.addSignalListener(signal, () => interrupt.abort(signal === "SIGBREAK" ? "SIGINT" : signal));
  }
  // Deno takes SIGHUP over with its first listener, for whatever signal.
  if (ignoresHangup) fromLibc("signal", SIGNAL).call(SIGNAL_NUMBERS.SIGHUP, SIG_IGN);
  if (wrapperPid) every(100, () => Deno.ppid !== wrapperPid && interrupt.abort("SIGKILL"));
  return interrupt.signal;
}
