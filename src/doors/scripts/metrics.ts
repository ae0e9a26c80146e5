import type { Context } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir, stat } from "../../system/files.ts";
import { dirname, resolve } from "../../system/path.ts";
import { encode } from "../../system/text.ts";
import type { Document } from "./documents.ts";

/** A time as the scripts' files give it: UTC, to the second. */
export function timestamp(ms: number = Date.now()): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

/** The code points in a text. */
function countChars(text: string): number {
  return text.replace(/[\udc00-\udfff]/g, "").length;
}

/** A rough count of the tokens in a text. */
export function estimateTokens(text: string): number {
  return Math.ceil(countChars(text) / 4);
}

/** The sizes of a text. */
export function measure(text: string): object {
  const lines = text.length - text.replaceAll("\n", "").length;
  return {
    bytes: encode(text).length,
    chars: countChars(text),
    lines,
    estimated_tokens: estimateTokens(text),
  };
}

/** The sizes of a request or a response. */
export function measureDocument({ bytes, sections }: Document): object {
  return { bytes, sections: sections.length };
}

/** The file that metrics go to, if they are on. */
export function metricsFile({ cwd, env }: Context): string | undefined {
  return env.DELEGATE_METRICS_FILE ? resolve(cwd, env.DELEGATE_METRICS_FILE) : undefined;
}

/** Appends one line of metrics, if they are on. They never make a script fail. */
export function recordMetric(kind: string, context: Context, fields: () => object): void {
  const path = metricsFile(context);
  if (!path) return;
  bestEffort(() => {
    makePrivateDir(dirname(path));
    Deno.writeTextFileSync(path, `${JSON.stringify({ kind, ts: timestamp(), ...fields() })}\n`, {
      append: true,
      ...(!stat(path) && { mode: 0o600 }),
    });
  });
}
