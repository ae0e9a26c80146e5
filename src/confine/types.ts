import type { Context } from "../system/context.ts";
import type { Namespace } from "./namespace.ts";
import type { Policy } from "./policy.ts";

/** Where a sandboxed command runs, and what it may do there. */
export interface Confinement {
  cwd: string;
  policy: Policy;
  namespace?: Namespace;
}

/** A network of the sandbox's own, with the proxy as its one way out. */
export interface Network {
  hosts: string[];
  /** Servers on the machine's loopback that are to be reached at the same port on the sandbox's. */
  loopback: { host: string; port: number }[];
  onRefused?(host: string): void;
}

/**
 * A program to start in `cwd`, with `env` on top of its environment. Dispose of it once it has ended.
 * Its stdout is all of the command's output, in order; its stderr is the sandbox's own.
 */
export interface Wrapped extends AsyncDisposable {
  path: string;
  args: string[];
  env?: Record<string, string>;
}

/** A way to run a shell command under a policy. */
export interface Sandbox {
  name: string;
  wrap(command: string, confinement: Confinement, context: Context): Promise<Wrapped>;
}
