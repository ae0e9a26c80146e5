// The options that several CLIs have.
import type { Access, AgentOption, Settings } from "../types.ts";
import { nameRule } from "./value_rules.ts";

/** Read in the CLI's plan mode, on top of what enforces the level. */
export const planMode: AgentOption = { type: "boolean" };

/** Report every message of the model, not the last alone. */
export const allMessages: AgentOption = { type: "boolean" };

/** Fail where the sandbox cannot start, rather than go on with file tools only. */
export const requireSandbox: AgentOption = { type: "boolean" };

/** Load the project's own settings, hooks and plugins, which run with the user's rights. */
export const trustProject: AgentOption = { type: "boolean", isGrant: true };

/** More workspace directories, from the worker's. */
export const addDirs: AgentOption = { type: "list", isGrant: true };

/** The model's vendor, for a CLI that takes it apart from the model. */
export const provider: AgentOption = { type: "text", ...nameRule("._:/-") };

/** An option whose values are the CLI's own names for access levels. */
export function modeOption(access: Record<string, Access>): AgentOption {
  return { type: "text", allowed: Object.keys(access), access, isGrant: true };
}

/** The value of an option of type `text`. */
export function textOption({ options }: Settings, name: string): string | undefined {
  const value = options?.[name];
  return typeof value === "string" ? value : undefined;
}

/** The values of an option of type `list`. */
export function listOption({ options }: Settings, name: string): string[] {
  const value = options?.[name];
  return Array.isArray(value) ? value : [];
}
