import { estimateCost } from "../config/prices.ts";
import type { Turn } from "./run.ts";

/** A cost, and what kind of figure it is. */
export interface Cost {
  usd: number;
  kind: "measured" | "api_equivalent" | "estimated";
}

/** A turn's cost; undefined where it is unknown. */
export function costOf({ agent, model, reportedModel, usage, billing }: Turn): Cost | undefined {
  if (!usage) return undefined;
  if (usage.costUsd !== null) {
    return { usd: usage.costUsd, kind: billing === "subscription" ? "api_equivalent" : "measured" };
  }
  const estimate = estimateCost(agent, reportedModel ?? model?.replace(`${agent}:`, "") ?? "", usage);
  return estimate && { usd: estimate.usd, kind: "estimated" };
}

/** Dollars, with enough digits that a small cost is not zero. */
export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
