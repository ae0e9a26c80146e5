// The fields of `result.json`, and the summary lines, that several relays have.
import { join } from "../../system/path.ts";
import type { RelayView } from "./profile.ts";

/** Those of most relays. `versionField` is such as `cursorAgentVersion`. */
export function commonFields(
  tool: string,
  versionField: string,
  { asked, request, transcript, version, outDir }: RelayView,
): Record<string, unknown> {
  return {
    tool,
    [versionField]: version,
    readOnly: request.access === "read",
    resumed: Boolean(request.session || request.resumeLast),
    resumeLast: Boolean(asked.resumeLast),
    sessionId: transcript.sessionId ?? request.session ?? null,
    usage: transcript.details.usage ?? null,
    stderrPath: join(outDir, "stderr.txt"),
  };
}

/** Names, never values. */
export function cleanEnvFields({ request }: RelayView): Record<string, unknown> {
  return { cleanEnv: Boolean(request.cleanEnv), keepEnv: [...new Set(request.keepEnv)] };
}

/** The provider that was asked for, and what ran. */
export function providerFields({ options, transcript }: RelayView): Record<string, unknown> {
  return {
    provider: options.provider ?? null,
    actualProvider: transcript.details.provider ?? null,
    actualModel: transcript.model ?? null,
  };
}

/** The summary line for what ran. */
export function providerSummary({ transcript: { model, details } }: RelayView): { before: string[] } {
  return { before: model ? [`model: ${details.provider ? `${details.provider}/` : ""}${model}`] : [] };
}
