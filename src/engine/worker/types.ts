import type { ProcessSpec } from "../../process/supervise.ts";

/** How a worker is started. */
export type Start = Pick<ProcessSpec, "path" | "args" | "cwd" | "env" | "isWrapped">;

/** Our sandbox around one turn's CLI. */
export interface Enclosure {
  /** Wraps its start, of which `own` are the launch's variables. What that needs is given back with `held`. */
  wrap(start: Start, own: string[], held: AsyncDisposableStack): Promise<Start>;
}
