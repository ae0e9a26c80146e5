// Delegations within delegations.
import { CHAIN_VARIABLE, depthIn } from "../engine/worker/environment.ts";
import type { Env } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { parseJson, quote } from "../system/text.ts";

const MAX_DEPTH = 4;

/** Whether a call comes from below a run. */
export function isInWorker(env: Env): boolean {
  return depthIn(env) > 0;
}

/** Refuses a run that has too many runs above it. */
export function checkDepth(env: Env): void {
  if (depthIn(env) < MAX_DEPTH) return;
  throw new DelegateError(
    `delegation is nested ${depthIn(env)} deep, and the limit is ${MAX_DEPTH}: do this task yourself`,
  );
}

/** A JSON list of task types; empty text is the empty list. Undefined for anything else. */
export function parseChain(text: string): string[] | undefined {
  const chain = text.trim() ? parseJson(text) : [];
  return Array.isArray(chain) && chain.every((type) => typeof type === "string") ? chain : undefined;
}

/** The chain for a task of this type, below the types that the caller names and those that we inherit. */
export function extendChain(type: string, named: string[], env: Env): string[] {
  const inherited = parseChain(env[CHAIN_VARIABLE] ?? "") ?? [];
  const chain = [...inherited.filter((above) => !named.includes(above)), ...named];
  if (!chain.includes(type)) return [...chain, type];
  throw new DelegateError(
    `delegation cycle: ${quote(type)} is already in the chain ${
      quote(chain.join(" > "))
    }; do this task yourself`,
    "cycle",
  );
}
