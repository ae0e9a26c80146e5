// What the keys of a lane mean for its CLI.
import type { Access, Agent, AgentOption, OptionValues } from "../../agents/types.ts";
import { parseDuration } from "../../system/duration.ts";
import { DelegateError } from "../../system/errors.ts";
import { checkValue } from "../../system/flags.ts";

/** What a lane's keys come to. */
export interface LaneSettings {
  model?: string;
  effort?: string;
  timeout?: string;
  access?: Access;
  options: OptionValues;
  /** The options that choose a mode, which give way together to an access level that the caller names. */
  modeOptions: OptionValues;
}

/** The keys that a CLI's lanes take. */
export function laneKeysOf({ key, capabilities, options = {} }: Agent): string[] {
  const taken = {
    timeout: true,
    readOnly: capabilities.readOnly,
    model: capabilities.model,
    effort: capabilities.effort,
    provider: options.provider,
    // It is OpenCode's word for the effort.
    variant: key === "opencode",
    sandbox: options.sandbox,
    permissionMode: options.permissionMode,
    force: options.noForce,
  };
  return Object.entries(taken).filter(([, isTaken]) => isTaken).map(([name]) => name);
}

function setAccess(lane: LaneSettings, access: Access, modeOptions: OptionValues = {}): void {
  if (lane.access && (lane.access === "read") !== (access === "read")) {
    throw new DelegateError("it contradicts the lane's other mode: a lane either reads or writes");
  }
  Object.assign(lane, { access, modeOptions });
}

function setOption(lane: LaneSettings, name: string, option: AgentOption, value: string): void {
  checkValue("value", option, value);
  const level = option.access?.[value];
  if (!level) return void (lane.options[name] = value);
  // Where a level has only one mode, the level says it all.
  const isOnlyMode = Object.values(option.access!).filter((other) => other === level).length === 1;
  setAccess(lane, level, isOnlyMode ? {} : { [name]: value });
}

/** Adds one key to what a lane comes to. Throws a `DelegateError` that says what is wrong with it. */
export function applyLaneKey(lane: LaneSettings, agent: Agent, key: string, value: string | boolean): void {
  const keys = laneKeysOf(agent);
  if (!keys.includes(key)) {
    throw new DelegateError(`${agent.key} has no such dial; it takes: ${keys.join(", ")}`);
  }
  const text = String(value);
  if (key === "readOnly") {
    if (value) setAccess(lane, "read");
  } else if (key === "force") {
    if (value) setAccess(lane, "write");
    else lane.options.noForce = true;
  } else if (key === "timeout") {
    parseDuration(text, "value");
    lane.timeout = text;
  } else if (key === "model" || key === "effort" || key === "variant") {
    const setting = key === "model" ? key : "effort";
    checkValue("value", agent.capabilities[setting]!, text);
    lane[setting] = text;
  } else setOption(lane, key, agent.options![key], text);
}

/** What keeps a lane's CLI from using it, if anything does. */
export function checkLane(
  agent: Agent,
  { model = "" }: LaneSettings,
): { key: string; problem: string } | undefined {
  const lacksProvider = agent.key === "opencode" && !/^[^/]+\/./.test(model);
  return lacksProvider ? { key: "model", problem: "must be provider/model" } : undefined;
}
