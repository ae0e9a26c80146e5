import { findProgram } from "../system/files.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { codexSandbox } from "./codex.ts";
import { seatbelt } from "./seatbelt.ts";
import type { Sandbox } from "./types.ts";

export type { Limits, Sandbox, Wrapped } from "./types.ts";

/** The sandboxes that are installed, best first. Only a trial shows whether one can start. */
export function findSandboxes(): Sandbox[] {
  const kinds: Record<string, [program: string, make: (path: string) => Sandbox][]> = {
    linux: [["bwrap", bubblewrap], ["codex", codexSandbox]],
    darwin: [["codex", codexSandbox], ["sandbox-exec", seatbelt]],
  };
  return (kinds[Deno.build.os] ?? []).flatMap(([program, make]) => {
    const path = findProgram(program);
    return path ? [make(path)] : [];
  });
}

/** The best sandbox that is installed. */
export function findSandbox(): Sandbox | undefined {
  return findSandboxes()[0];
}
