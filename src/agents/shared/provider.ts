// For the CLIs that serve many vendors' models, and take the vendor apart from the model.
import { firstText, nameFlag } from "./common.ts";
import type { RelayView } from "../profiles.ts";
import type { AgentFlag, Settings } from "../types.ts";

/** `--provider`. */
export const providerFlag: AgentFlag = nameFlag(
  "NAME",
  "._:/-",
  "The model's provider; default the CLI's own.",
);

/** The provider that a flag or a lane asked for. */
export function providerOf({ relayFlags, dials }: Settings): string | undefined {
  return firstText(relayFlags?.provider, dials?.provider);
}

/** The result fields for the provider that was asked for, and for what ran. */
export function providerFields({ settings, transcript }: RelayView): Record<string, unknown> {
  return {
    provider: providerOf(settings) ?? null,
    actualProvider: transcript.native.provider ?? null,
    actualModel: transcript.model ?? null,
  };
}

/** The summary line for what ran. */
export function providerSummary({ transcript: { model, native } }: RelayView): { before: string[] } {
  return { before: model ? [`model: ${native.provider ? `${native.provider}/` : ""}${model}`] : [] };
}
