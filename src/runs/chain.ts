import { attempt, UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";

/** Carries the task types above a worker, so that it cannot hide a cycle by passing none. */
export const CHAIN_VARIABLE = "DELEGATE_CHAIN";

/** A JSON list of task types; empty text is the empty list. Undefined for anything else. */
export function parseChain(text: string): string[] | undefined {
  const chain = text.trim() ? attempt(() => JSON.parse(text)) : [];
  return Array.isArray(chain) && chain.every((type) => typeof type === "string") ? chain : undefined;
}

/** The chain for a task of this type, below the types that the caller names and those that we inherit. */
export function extendChain(type: string, named: string[] = []): string[] {
  const inherited = parseChain(Deno.env.get(CHAIN_VARIABLE) ?? "") ?? [];
  const chain = [...inherited.filter((above) => !named.includes(above)), ...named];
  if (!chain.includes(type)) return [...chain, type];
  throw new UserError(
    `delegation cycle: ${quote(type)} is already in the chain ${
      quote(chain.join(" > "))
    }; do this task yourself`,
    4,
  );
}
