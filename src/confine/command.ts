// The variables, argv and files that every sandbox needs for a command.
import { definedIn } from "../system/context.ts";
import { makeScratchDir } from "../system/files.ts";
import type { Policy } from "./policy.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/** The argv that runs `command` with its two outputs joined, and these variables set last of all. */
export function shellArgv(command: string, variables: Record<string, string>): string[] {
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  return ["/usr/bin/env", ...settings, "/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', command];
}

/** A command's own variables. Its loopback is its own, unless the policy names the machine's. */
export function variablesOf({ allowNet, env }: Policy): Record<string, string> {
  const direct = LOOPBACK.filter((host) => !allowNet.some((name) => name.toLowerCase() === host)).join(",");
  return { ...definedIn(env), NO_PROXY: direct, no_proxy: direct };
}

/** A directory for the sandbox's own files, which goes when `held` does. */
export function privateDir(held: AsyncDisposableStack, parent: string): string {
  return held.use(makeScratchDir(parent, "delegate-box-")).path;
}

/** Hands what `held` holds over to the program that needs it. */
export function owning(held: AsyncDisposableStack): AsyncDisposable {
  const owned = held.move();
  return { [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
