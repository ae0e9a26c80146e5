import { DelegateError } from "../system/errors.ts";
import { checkValue } from "../system/flags.ts";
import { encode } from "../system/text.ts";
import type { Access, Agent, OptionValues, Settings } from "./types.ts";

/** Linux takes 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 120 * 1024;

const NARROWEST_FIRST: Access[] = ["read", "write", "full"];

function unsupported({ title }: Agent, name: string): DelegateError {
  return new DelegateError(`${title} has no ${name} setting: drop it, or choose another CLI`);
}

function checkOption(
  agent: Agent,
  access: Access,
  name: string,
  value: NonNullable<OptionValues[string]>,
): void {
  const { options = {} } = agent;
  if (!Object.hasOwn(options, name)) throw unsupported(agent, name);
  const [label, option] = [`${agent.key} ${name}`, options[name]];
  const type = typeof value === "boolean" ? "boolean" : typeof value === "string" ? "text" : "list";
  if (type !== option.type) throw new DelegateError(`invalid ${label}: its type must be ${option.type}`);
  for (const text of typeof value === "boolean" ? [] : [value].flat()) {
    checkValue(label, option, text);
    // `access` decides, so a mode that asks for less would be passed over.
    const level = option.access?.[text] ?? access;
    if (NARROWEST_FIRST.indexOf(level) < NARROWEST_FIRST.indexOf(access)) {
      throw new DelegateError(`${label} ${text} contradicts ${access} access: drop one of them`);
    }
  }
}

/** Whether a worker is meant to run whole inside our sandbox. Only its footprint and a trial show that it can. */
export function wantsEnclosure(
  { capabilities, rendersPolicy }: Agent,
  { access, openNetwork }: Settings,
): boolean {
  return access !== "full" && !rendersPolicy && Boolean(capabilities.knownHosts || openNetwork);
}

/** Refuses settings that the CLI cannot honour: a task never runs without something that was asked for. */
export function checkSupport(agent: Agent, settings: Settings & { brief?: string }): void {
  const { capabilities } = agent;
  for (const name of ["model", "effort", "session"] as const) {
    const [value, rule] = [settings[name], capabilities[name]];
    if (value === undefined) continue;
    if (!rule) throw unsupported(agent, name);
    checkValue(`${agent.key} ${name}`, rule, value);
  }
  if (settings.maxTurns !== undefined && !capabilities.maxTurns) throw unsupported(agent, "max-turns");
  if (settings.images?.length && !capabilities.images) throw unsupported(agent, "image");
  if (settings.maxBudgetUsd !== undefined && !capabilities.maxBudgetUsd) {
    throw unsupported(agent, "max-budget-usd");
  }
  for (const [name, value] of Object.entries(settings.options ?? {})) {
    if (value !== undefined) checkOption(agent, settings.access, name, value);
  }
  if (settings.access === "read" && !capabilities.readOnly) {
    throw new DelegateError(`${agent.title} has no read-only mode: choose another CLI for this task`);
  }
  if (settings.access === "write" && capabilities.alwaysHasShell && !settings.isEnclosed) {
    throw new DelegateError(
      `${agent.title} has no sandbox and cannot be held to the work tree: it needs full access (--full-access)`,
    );
  }
  if (capabilities.briefInArgument && encode(settings.brief ?? "").length > MAX_ARGUMENT_BYTES) {
    throw new DelegateError(
      `${agent.title} takes the brief as an argument, with a limit of 120 KiB: name files instead of pasting them`,
    );
  }
  agent.check?.(settings);
}
