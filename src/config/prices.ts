import type { Usage } from "../agents/events.ts";
import { objectsIn } from "../agents/shared/values.ts";
import builtIn from "./model-token-prices.json" with { type: "json" };

/** A cost worked out from list prices. It is for reference, and never stops a run. */
export interface Estimate {
  usd: number;
  source: string;
  basis: "cached_input_rate_applied" | "uncached_input_rate_upper_bound";
}

const OWN_SOURCES: Record<string, string> = {
  claude: "anthropic",
  codex: "openai",
  devin: "cognition",
  cursor: "cursor",
};

/** What the tokens would cost, by a price table in our format; undefined where a figure or a price is unknown. */
export function estimateCost(
  agent: string,
  model: string,
  usage: Usage,
  table: { models?: unknown; aliases?: unknown } = builtIn,
): Estimate | undefined {
  const bare = model.split("@")[0].replace(/^(devin|cursor)-/, "");
  const name = objectsIn(table.aliases).find(({ alias }) => alias === bare)?.alias_for ?? bare;
  const rows = objectsIn(table.models).filter((row) => row.model === name);
  const row = rows.find((row) => row.pricing_source === OWN_SOURCES[agent]) ?? rows[0];
  const { inputTokens: input, cachedInputTokens, outputTokens: output } = usage;
  if (!Number.isFinite(row?.input) || !Number.isFinite(row?.output) || input === null || output === null) {
    return undefined;
  }
  const discounted = cachedInputTokens !== null && Number.isFinite(row.cached_input);
  const cached = discounted ? Math.min(cachedInputTokens, input) : 0;
  const usd = ((input - cached) * row.input + cached * (row.cached_input ?? 0) + output * row.output) / 1e6;
  return {
    usd: Number(usd.toFixed(9)),
    source: `model-token-prices.json:${row.pricing_source}`,
    basis: discounted ? "cached_input_rate_applied" : "uncached_input_rate_upper_bound",
  };
}
