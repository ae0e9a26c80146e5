// A worker as a session: our own events come out, and `send` and `stop` go in.
import type { Reader, WorkerEvent } from "../../agents/events.ts";
import { type Failure, failure } from "../../agents/failures.ts";
import { stopper } from "../../process/stop.ts";
import { type Exit, type ProcessSpec, supervise } from "../../process/supervise.ts";
import { messageOf, systemCode } from "../../system/errors.ts";
import { every } from "../../system/timers.ts";
import type { Run } from "../run.ts";
import type { MaskedStream } from "../secrets/masker.ts";
import { EventScanner } from "../stream/event_scanner.ts";

const TICK_MS = 250;
/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;

/** Why a worker was stopped. One that `lingered` had given its result, and did not exit. */
export type StopReason = Failure | "lingered";

/** How a worker's process ended. */
export interface SessionEnd {
  exit: Exit;
  /** The first reason for which we stopped it. */
  stopped?: StopReason;
  /** Whether a flood of events was passed over. */
  sampled: boolean;
}

/** A running worker. */
export interface Session {
  /** Of the CLI itself, once any sandbox around it has started it. */
  readonly pid: number;
  /** When it last wrote anything, as a time in milliseconds. */
  lastOutputAt: number;
  readonly isStopping: boolean;
  /** Writes a message to its stdin, in the form that its CLI takes. */
  send(message: string): void;
  /** Says that no more messages will come. */
  endInput(): void;
  stop(reason: StopReason, graceMs?: number): void;
  /** Settles once nothing of its process tree is left, and all its events are out. */
  ended: Promise<SessionEnd>;
}

/** The failure for an error of ours. Only one that the system raised is the disk's fault. */
export function ownFailure(what: string, error: unknown): Failure {
  return systemCode(error)
    ? failure("storage", `${what}: ${messageOf(error)}`)
    : failure("internal", `cannot follow the worker: ${messageOf(error)}`);
}

/** Starts a worker, whose output goes to the run's logs and through `reader`. Throws if it cannot be started. */
export function openSession(
  { containment, stdout, stderr, hooks, secrets }: Run,
  spec: Pick<ProcessSpec, "path" | "args" | "cwd" | "env" | "stdin" | "isWrapped">,
  reader: Reader,
  onEvent: (event: WorkerEvent) => void,
): Session {
  const scanner = new EventScanner(stdout.file, stdout.size, reader, onEvent);
  let isBroken = false;
  const guarded = (action: () => void): void => {
    try {
      if (!isBroken) action();
    } catch (error) {
      isBroken = true;
      session.stop(ownFailure("cannot keep the worker's output", error));
    }
  };
  const out = secrets.masker.stream((bytes) => {
    stdout.append(bytes);
    scanner.feed(bytes);
  });
  const errors = secrets.masker.stream((bytes) => {
    stderr.append(bytes);
    hooks.onStderr?.(bytes);
  });
  const sink = (stream: MaskedStream) => (bytes: Uint8Array): void => {
    session.lastOutputAt = Date.now();
    guarded(() => stream.write(bytes));
  };
  const child = supervise(containment, { ...spec, stdout: sink(out), stderr: sink(errors) });
  const stopping = stopper<StopReason>(child);
  const stopTicking = every(TICK_MS, () => guarded(() => scanner.tick(TICK_MS)));
  let programPid = spec.isWrapped ? undefined : child.pid;
  const session: Session = {
    get pid(): number {
      return (programPid ??= containment.programIn?.(child.pid)) ?? child.pid;
    },
    lastOutputAt: Date.now(),
    get isStopping(): boolean {
      return stopping.reason !== undefined;
    },
    send: (message) => child.write(message),
    endInput: () => child.endInput(),
    stop: (reason, graceMs = GRACE_MS) => stopping.stop(reason, graceMs),
    ended: child.ended.finally(stopTicking).then((exit) => {
      guarded(() => {
        out.end();
        errors.end();
        scanner.finish();
      });
      return { exit, stopped: stopping.reason, sampled: scanner.skipped };
    }),
  };
  return session;
}
