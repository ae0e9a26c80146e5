// What a call says of the agent that made it.
import { codexTimeLimit } from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { parseJson } from "../../system/text.ts";

/** Codex's default, the SDK's, and as long as Claude Code was seen to wait. */
const [CODEX_LIMIT_MS, USUAL_LIMIT_MS, CLAUDE_LIMIT_MS] = [300_000, 60_000, 660_000];
const WRITING_MODES = ["workspace-write", "danger-full-access"];

export interface Caller {
  /** Whether its own sandbox lets it write nothing. */
  isReadOnly: boolean;
  /** How long a call may take, well within the caller's limit. */
  patienceMs: number;
}

/** Reads a call's `_meta`. A Codex that names no mode that writes is taken to have none. */
export async function callerOf(meta: Record<string, unknown>, context: Context): Promise<Caller> {
  const turn = meta["x-codex-turn-metadata"];
  const limitMs = turn
    ? await codexTimeLimit(context) ?? CODEX_LIMIT_MS
    : Number(context.env.MCP_TOOL_TIMEOUT) ||
      (meta["claudecode/toolUseId"] ? CLAUDE_LIMIT_MS : USUAL_LIMIT_MS);
  const mode = (typeof turn === "string" ? parseJson(turn) : turn)?.sandbox_mode;
  return { isReadOnly: Boolean(turn) && !WRITING_MODES.includes(mode), patienceMs: limitMs * 0.8 };
}
