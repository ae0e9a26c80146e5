import { type Context, processContext } from "./context.ts";
import { basename, resolve } from "./path.ts";

/** How we were called. A launcher tells us through the environment, which no child may inherit. */
export interface Invocation extends Context {
  args: string[];
  /** The script or executable that the caller ran, which tells its name and its skill folder. */
  script: string;
  /** The Node wrapper in front of us. It cannot pass on its own SIGKILL, so we watch it. */
  wrapperPid?: number;
}

function take(name: string): string | undefined {
  const value = Deno.env.get(name);
  if (value !== undefined) Deno.env.delete(name);
  return value || undefined;
}

let invocation: Invocation | undefined;

/** Reads the invocation. Call it first. `delegate` hands over to other entries, which get the same answer. */
export function readInvocation(args: string[]): Invocation {
  return invocation ??= {
    args,
    script: resolve(take("DELEGATE_SCRIPT") ?? Deno.execPath()),
    wrapperPid: Number(take("DELEGATE_WRAPPER_PID")) || undefined,
    ...processContext(),
  };
}

/** The name that a path was called by: `relay` for `relay`, `relay.mjs` and `relay.exe`. */
export function scriptName(path: string): string {
  return basename(path).replace(/\.(sh|mjs|exe)$/i, "");
}
