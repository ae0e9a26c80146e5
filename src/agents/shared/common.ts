// The pieces from which an agent file is put together.
import { join, resolve } from "../../system/path.ts";
import type { RelayView } from "../profiles.ts";
import type { AgentFlag, Launch, Settings, Transcript, Usage } from "../types.ts";

/** A value flag whose value is letters, digits and the given punctuation, and so can never be an option. */
export function nameFlag(value: string, punctuation: string, help: string): AgentFlag {
  return {
    value,
    allowed: new RegExp(`^[A-Za-z0-9][A-Za-z0-9${punctuation.replace(/[\][\\-]/g, "\\$&")}]*$`),
    rule: `contains unsupported characters: start with a letter or digit, then use those and ${punctuation}`,
    help,
  };
}

/** A value flag that takes any text that cannot be read as an option. */
export function textFlag(value: string, help: string): AgentFlag {
  return { value, allowed: /^[^-]/, rule: "must not start with -", help };
}

/** `--model`, taking any `extra` punctuation that the CLI's names hold. */
export function modelFlag(extra: string = ""): AgentFlag {
  return nameFlag("NAME", `._:/-${extra}`, "The model; default the CLI's own.");
}

/** `--effort`, as one of the levels or, without them, any word. */
export function effortFlag(levels?: string[]): AgentFlag {
  return {
    value: "LEVEL",
    allowed: levels ?? /^[A-Za-z][A-Za-z0-9-]*$/,
    rule: "contains unsupported characters: use one word, such as high",
    help: `Reasoning effort${levels ? `: ${levels.join(", ")}` : ", such as high"}.`,
  };
}

export const resumeFlags: Record<string, AgentFlag> = {
  session: nameFlag("ID", "._:-", "Resume this session; send only what is new."),
  "resume-last": { help: "Resume the last session run in this directory." },
};

export const readOnlyFlag: AgentFlag = { access: "read", help: "Let the worker read but not write." };

export const maxTurnsFlag: AgentFlag = {
  value: "N",
  allowed: /^[1-9]\d{0,14}$/,
  rule: "must be a positive integer",
  help: "Stop after this many model turns.",
};

export const maxBudgetFlag: AgentFlag = {
  value: "USD",
  allowed: /^(?=.*[1-9])(0|[1-9]\d{0,14})(\.\d{1,15})?$/,
  rule: "must be a positive decimal number, such as 10 or 0.5",
  help: "Stop once this much is spent. The last turn may overshoot.",
};

/** The flags that widen a sandbox. */
export const allowFlags: Record<string, AgentFlag> = {
  "allow-net": {
    value: "HOST",
    repeatable: true,
    allowed: /^(\*\.)?[A-Za-z0-9][A-Za-z0-9.-]*$/,
    rule: "must be a host name such as example.com or *.example.com",
    help: "Let the worker's shell reach this host. Repeatable.",
  },
  "allow-write": { value: "DIR", repeatable: true, help: "Let the worker write here too. Repeatable." },
};

/** `--add-dir`, which `addDirOptions` passes on. */
export const addDirFlag: AgentFlag = {
  value: "DIR",
  repeatable: true,
  help: "Another workspace directory, from --cd. Repeatable.",
};

/** `--add-dir` for each directory that the worker may use besides its own. */
export function addDirOptions({ cwd, relayFlags, allowWrite = [] }: Settings): string[] {
  return [...relayFlags?.["add-dir"] as string[] ?? [], ...allowWrite]
    .flatMap((path) => ["--add-dir", resolve(cwd, path)]);
}

/** `[flag, value]` if there is a value, `[flag]` for true, and nothing otherwise. */
export function option(flag: string, value: unknown): string[] {
  if (value === undefined || value === false) return [];
  return value === true ? [flag] : [flag, String(value)];
}

/** The brief, behind a word if its first character would make it a command of the CLI's own. */
export function plainPrompt(brief: string, command: RegExp = /^\s*[/!]/): string {
  return command.test(brief) ? `Task: ${brief}` : brief;
}

/** The first of the values that is a non-empty string. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

/** The first of the values that is a number. */
export function firstNumber(...values: unknown[]): number | undefined {
  return values.find((value): value is number => Number.isFinite(value));
}

/** The objects in what should be a list of them. */
// deno-lint-ignore no-explicit-any
export function objectsIn(list: unknown): Record<string, any>[] {
  return Array.isArray(list) ? list.filter((item) => item && typeof item === "object") : [];
}

/** The sum of those values that are numbers; null if none is. */
export function sum(...values: unknown[]): number | null {
  const numbers = values.filter((value): value is number => Number.isFinite(value));
  return numbers.length ? numbers.reduce((total, value) => total + value) : null;
}

/** Usage from a CLI's raw figures. */
export function usageOf(
  figures: { input?: unknown; cached?: unknown; output?: unknown; cost?: unknown },
): Usage {
  return {
    inputTokens: sum(figures.input),
    cachedInputTokens: sum(figures.cached),
    outputTokens: sum(figures.output),
    costUsd: sum(figures.cost),
  };
}

/** Notes that the model has answered with a tool call. */
export function noteTool(transcript: Transcript, name: unknown): void {
  transcript.toolCalls++;
  transcript.activity = firstText(name);
  transcript.answeredAt ??= Date.now();
  transcript.retries = 0;
  transcript.finished = false;
}

/** Notes a tool call that goes on until its `id` is taken out of `openCalls`. */
export function openTool(transcript: Transcript, id: unknown, name: unknown, command?: unknown): void {
  noteTool(transcript, name);
  transcript.openCalls.set(id, firstText(command, name) ?? "a tool");
}

/** Takes in one message of the model. A relay's report holds them all; any other is the last alone. */
export function noteMessage(transcript: Transcript, text: string, { relayFlags }: Settings): void {
  const before = relayFlags && transcript.message || "";
  // Unlike `join`, this does not copy the earlier messages each time.
  transcript.message = before && text ? `${before}\n\n${text}` : before + text;
}

/** The guarantee of a writing worker that has no sandbox, and so no shell. `fix` would give it one. */
export function fileToolsOnly(
  title: string,
  fix: string = "only full access gives it a shell",
): Pick<Launch, "enforcedBy" | "warnings"> {
  return {
    enforcedBy: `${title} with file tools only`,
    warnings: [`The worker could run no command, having no sandbox: ${fix}.`],
  };
}

/** The result fields that most relays have. `versionField` is such as `cursorAgentVersion`. */
export function commonFields(
  tool: string,
  versionField: string,
  { settings, flags, transcript, version, dir }: RelayView,
): Record<string, unknown> {
  return {
    tool,
    [versionField]: version,
    readOnly: settings.access === "read",
    resumed: Boolean(settings.session || settings.resumeLast),
    resumeLast: Boolean(flags["resume-last"]),
    sessionId: transcript.sessionId ?? settings.session ?? null,
    usage: transcript.native.usage ?? null,
    stderrPath: join(dir, "stderr.txt"),
  };
}

/** The report that a worker is asked for. */
export const REPORT_SCHEMA = {
  type: "object",
  properties: {
    status: { type: "string", enum: ["completed", "partial", "failed", "needs_input"] },
    report_markdown: { type: "string", minLength: 1 },
  },
  required: ["status", "report_markdown"],
  additionalProperties: false,
} as const;
