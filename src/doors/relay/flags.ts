// The flags that relays share. What a value must look like comes from the agent.
import { type Agent, VALUE_RULES } from "../../mod.ts";
import type { FlagTable } from "../../system/flags.ts";
import type { RelayFlag, RelayFlags } from "./profile.ts";

/** The flags of every CLI's relay. */
export const commonFlags = {
  brief: { value: "FILE", help: "The task. Default: stdin." },
  cd: { value: "DIR", help: "The worker's directory. Default: the current one." },
  "out-dir": { value: "DIR", help: "Where result.json and the logs go. Default: a new temporary directory." },
  timeout: { value: "DUR", help: "Stop the worker after this long, such as 90s or 1h30m." },
  lane: { value: "NAME", help: "A named preset of these flags; see delegate lanes." },
  implementer: {
    value: "KEY",
    help: "The CLI to run. Default: the one whose skill folder holds this relay.",
  },
  help: { short: "-h", help: "Show this text." },
} satisfies FlagTable;

/** The flag for one of the agent's options. `value` is the placeholder of one that is no switch. */
export function optionFlag({ options }: Agent, option: string, help: string, value?: string): RelayFlag {
  const { type, allowed, rule, access } = options![option];
  return { option, help, value, allowed, rule, access, repeatable: type === "list" || undefined };
}

export function modelFlag({ capabilities }: Agent): RelayFlag {
  return {
    ...capabilities.model,
    setting: "nativeModel",
    value: "NAME",
    help: "The model; default the CLI's own.",
  };
}

export function effortFlag({ capabilities: { effort } }: Agent): RelayFlag {
  const levels = Array.isArray(effort?.allowed) ? `: ${effort.allowed.join(", ")}` : ", such as high";
  return { ...effort, setting: "effort", value: "LEVEL", help: `Reasoning effort${levels}.` };
}

export function sessionFlag({ capabilities }: Agent): RelayFlag {
  const help = "Resume this session; send only what is new.";
  return { ...capabilities.session, setting: "session", value: "ID", help };
}

export const resumeLastFlag: RelayFlag = {
  setting: "resumeLast",
  help: "Resume the last session run in this directory.",
};

export function resumeFlags(agent: Agent): RelayFlags {
  return { session: sessionFlag(agent), "resume-last": resumeLastFlag };
}

export const readOnlyFlag: RelayFlag = { access: "read", help: "Let the worker read but not write." };

/** A switch for full access, which `what` describes. */
export function fullAccessFlag(what: string): RelayFlag {
  return { access: "full", help: `${what}. Only with the user's explicit consent.` };
}

export const maxTurnsFlag: RelayFlag = {
  ...VALUE_RULES.maxTurns,
  setting: "maxTurns",
  value: "N",
  help: "Stop after this many model turns.",
};

export const maxBudgetFlag: RelayFlag = {
  ...VALUE_RULES.maxBudgetUsd,
  setting: "maxBudgetUsd",
  value: "USD",
  help: "Stop once this much is spent. The last turn may overshoot.",
};

/** The flags that widen a sandbox. */
export const allowFlags: RelayFlags = {
  "allow-net": {
    ...VALUE_RULES.allowNet,
    setting: "allowNet",
    value: "HOST",
    repeatable: true,
    help: "Let the worker's shell reach this host. Repeatable.",
  },
  "allow-write": {
    setting: "allowWrite",
    value: "DIR",
    repeatable: true,
    help: "Let the worker write here too. Repeatable.",
  },
  "allow-read": {
    setting: "allowRead",
    value: "PATH",
    repeatable: true,
    help: "Let it read these credentials. Repeatable.",
  },
  "keep-env": {
    ...VALUE_RULES.keepEnv,
    setting: "keepEnv",
    value: "NAME",
    repeatable: true,
    help: "Let its commands see this secret variable. Repeatable.",
  },
};

/** The flags that keep the caller's variables from the worker. */
export const cleanEnvFlags: RelayFlags = {
  "clean-env": { setting: "cleanEnv", help: "Pass on only the variables that any program needs." },
  "keep-env": {
    ...allowFlags["keep-env"],
    help: "Pass on this variable, with --clean-env or as a secret. Repeatable.",
  },
};

export function addDirFlag(agent: Agent): RelayFlag {
  return optionFlag(agent, "addDirs", "Another workspace directory, from --cd. Repeatable.", "DIR");
}

export function providerFlag(agent: Agent): RelayFlag {
  return optionFlag(agent, "provider", "The model's provider; default the CLI's own.", "NAME");
}
