// What is particular to one CLI's relay.
import type {
  Access,
  Agent,
  OptionValues,
  ResolvedRequest,
  ResolvedSettings,
  RunSettings,
  Transcript,
} from "../../mod.ts";
import type { Flag, Flags } from "../../system/flags.ts";

/** A flag of one CLI's relay, and what it asks for. */
export interface RelayFlag extends Flag {
  /** The access level that the flag, or each of its values, asks for. */
  access?: Access | Record<string, Access>;
  /** The field of the request that it gives. */
  setting?: keyof RunSettings;
  /** The agent's option that it gives. */
  option?: string;
  /** Its value is a path from the caller's directory, which may not be the worker's. */
  isCallersPath?: boolean;
}

export type RelayFlags = Record<string, RelayFlag>;

/** What a relay's result and summary are made from. */
export interface RelayView {
  /** What the flags asked for, and what that came to with the lane, the defaults and the session. */
  asked: RunSettings;
  request: ResolvedRequest;
  /** The agent's options in that request. */
  options: OptionValues;
  transcript: Transcript;
  version: string | null;
  outDir: string;
}

/** One CLI's relay. */
export interface RelayProfile {
  agent: Agent;
  flags: RelayFlags;
  /** The agent's options that it sets besides those of its flags. */
  options?(flags: Flags): OptionValues;
  /** Throws a `DelegateError` for a call that it refuses although its agent would not. */
  check?(settings: ResolvedSettings, flags: Flags): void;
  /** The timeout where neither a flag nor a lane gives one. */
  timeout?: string | ((flags: Flags) => string);
  /** Whether a resume with no mode flag keeps the session's level. */
  keepAccess?: boolean;
  /** Whether a CLI that cannot tell its version stops the run. Default: it does. */
  versionProbe?: "optional" | "required";
  /** The CLI's own fields of `result.json`. A reading run sets `readOnlyViolation`. */
  fields(view: RelayView): Record<string, unknown>;
  /** Summary lines that stand before and after the session's. */
  summary?(view: RelayView): { before?: string[]; after?: string[] };
  /** What stands before `_unavailable` in the status for a missing CLI. Default: its key. */
  statusName?: string;
  /** What the CLI calls a session. */
  sessionName?: string;
  /** Whether `final.txt` exists even when there is no message. */
  alwaysFinal?: boolean;
}

/** One call of a relay, once its request is settled. */
export interface RelayCall {
  profile: RelayProfile;
  asked: RunSettings;
  request: ResolvedRequest;
  outDir: string;
}

/** The name of the flag that gives a setting, if the relay has one. */
export function flagFor({ flags }: RelayProfile, setting: keyof RunSettings): string | undefined {
  return Object.keys(flags).find((name) => flags[name].setting === setting);
}
