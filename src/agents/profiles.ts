// What an agent says of itself for one front door: its relay, its pane, its row in the docs.
import type { FlagValues } from "../system/flags.ts";
import type { Launch, Settings, Transcript, WorkerEvent } from "./types.ts";

/** What a relay's result and summary are made from. */
export interface RelayView {
  settings: Settings;
  flags: FlagValues;
  transcript: Transcript;
  version: string | null;
  dir: string;
}

/** What is particular to one CLI's relay. */
export interface RelayProfile {
  /** The CLI's own fields of `result.json`. Most start from `commonFields`. A reading run sets `readOnlyViolation`. */
  fields(view: RelayView): Record<string, unknown>;
  /** Summary lines that stand before and after the session's. */
  summary?(view: RelayView): { before?: string[]; after?: string[] };
  /** What stands before `_unavailable` in the status for a missing CLI. Default: its key. */
  statusName?: string;
  /** What the CLI calls a session. */
  sessionName?: string;
  /** Whether a resume with no mode flag keeps the session's level. */
  keepsLevel?: boolean;
  /** Whether `final.txt` exists even when there is no message. */
  alwaysFinal?: boolean;
  /** The timeout where none is given. */
  timeout?: string | ((flags: FlagValues) => string);
}

/** How an interactive turn ended. */
export interface TurnEnd {
  answer?: string;
  failure?: string;
}

/** How a CLI's own interface is run in a tmux pane. */
export interface Interactive {
  /** `hook` is the command to run after each turn, with the CLI's JSON as its last argument or on stdin. */
  launch(settings: Settings, hook: string[]): Omit<Launch, "stdin" | "inherit">;
  /** What the screen shows once it takes a task. */
  ready: RegExp;
  /** Reads that JSON; undefined if it ends no turn of ours. With no hook, the worker is asked to make `done`. */
  hook?: { read(event: WorkerEvent): TurnEnd | undefined };
  /** The error that ended the last turn, from the lines above the input, where no hook tells of it. */
  failureIn?(lines: string[]): string | undefined;
}

/** A CLI's row in the support table. */
export interface Support {
  /** What stops a reading worker from writing; null if the CLI has no such mode. */
  readOnly: string | null;
  /** What confines a writing worker's commands; null if nothing does. */
  sandbox: string | null;
  usage: "tokens and cost" | "tokens" | "cost" | null;
  /** The version that the tests or its recorded streams come from; null if it was never run. */
  ranVersion: string | null;
}
