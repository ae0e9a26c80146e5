import type { Supervised } from "./supervise.ts";

/** Stops a program, and remembers why. */
export interface Stopper<Reason> {
  /** A later call can shorten the grace, but does not replace the reason. */
  stop(reason: Reason, graceMs: number): void;
  /** The first reason that was given; undefined if the program was not stopped. */
  readonly reason: Reason | undefined;
}

/** The one way to stop `child`, for all the reasons that may compete. */
export function stopper<Reason>(child: Pick<Supervised, "stop">): Stopper<Reason> {
  let first: Reason | undefined;
  return {
    stop(reason, graceMs) {
      first ??= reason;
      child.stop(graceMs);
    },
    get reason() {
      return first;
    },
  };
}
