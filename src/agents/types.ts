import type { Flag, FlagValues } from "../system/flags.ts";
import type { Account, ReadToml } from "./shared/account.ts";
import type { Failure } from "./failures.ts";
import type { Interactive, RelayProfile, Support } from "./profiles.ts";

/** What a worker may do: read; edit the tree and run sandboxed commands; or whatever its CLI allows. */
export type Access = "read" | "write" | "full";

/** How a worker is to be run, in terms that hold for every CLI. */
export interface Settings {
  cwd: string;
  access: Access;
  model?: string;
  effort?: string;
  maxTurns?: number;
  maxBudgetUsd?: number;
  /** The session to resume. */
  session?: string;
  /** Resume whichever session the CLI saw last. */
  resumeLast?: boolean;
  allowNet?: string[];
  allowWrite?: string[];
  /** False gives the worker file tools only. */
  shell?: boolean;
  /** Ask for the report as `{status, report_markdown}`, where the CLI can. */
  structured?: boolean;
  /** Let a reading worker search the web. */
  web?: boolean;
  /** A directory outside the tree that holds files for the worker. */
  scratchDir?: string;
  /** Git's own files, which a confined worker must not write. */
  gitPaths?: string[];
  /** Why no sandbox can start on this machine, and the fix. */
  sandboxFault?: string;
  /** Variables for the worker. */
  env?: Record<string, string>;
  /** Whether the session will be resumed. False keeps none; true fixes its id before the worker starts. */
  keepSession?: boolean;
  /** The id chosen for a new session. */
  newSession?: string;
  /** The longest that one of the worker's commands may take. */
  shellTimeoutMs?: number;
  /** Run the project's hooks though the user has not reviewed them. */
  trustHooks?: boolean;
  /** A lane's dials that have no setting here, such as `provider`, by the name of the CLI's flag. */
  dials?: FlagValues;
  /** The flags given to `relay`. With them a CLI keeps the modes that its relay has always had. */
  relayFlags?: FlagValues;
}

/** What the engine has prepared for a worker. */
export interface LaunchContext {
  brief: string;
  /** The directory that holds the run's files, which may be the caller's. */
  dir: string;
  /** The run's directory in the store. */
  privateDir: string;
  briefPath: string;
  /** Where a CLI that writes its last message to a file should put it. */
  finalPath: string;
  /** What the agent's `overrule` gave. */
  overrides?: string[];
}

/** The variables that a worker's commands must see, for an environment that has only `others` besides. */
export type Guards = (others: Record<string, string>) => Record<string, string>;

/** How to start one worker. */
export interface Launch {
  args: string[];
  stdin?: string;
  /** Variables to set, or with undefined to remove. */
  env?: Record<string, string | undefined>;
  /** If present, the only variables that are inherited. */
  inherit?: string[];
  /** Files to write first, by their path from the run's directory. */
  files?: Record<string, string>;
  /** What holds the worker to its access level; null if nothing does. */
  enforcedBy: string | null;
  warnings?: string[];
}

/** Tokens and cost. Null is unknown, not zero. */
export interface Usage {
  /** All input, the cached part included. */
  inputTokens: number | null;
  cachedInputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

/** One JSON object from a CLI. Its shape is the vendor's, so each reader checks what it takes. */
// deno-lint-ignore no-explicit-any
export type WorkerEvent = Record<string, any>;

/** What a worker's output has said so far. An agent's `read` fills it in. */
export interface Transcript {
  sessionId?: string;
  /** The model that the CLI says it runs. */
  model?: string;
  message?: string;
  /** The answer to the report schema, where the CLI gives it apart from the message. */
  structured?: unknown;
  /** The worker has given its final result, and has only to exit. */
  finished?: boolean;
  /** When it gave that result, as a time in milliseconds. */
  finishedAt?: number;
  failure?: Failure;
  /** The failure is certain, so the worker need not be waited for. */
  hopeless?: boolean;
  /** Model requests that have failed in a row. */
  retries: number;
  /** Why the last of them failed. */
  retryCause?: Failure;
  usage?: Usage;
  billing?: "subscription" | "api_key";
  turns?: number;
  toolCalls: number;
  /** What the tool calls that have not returned are doing, by their id. */
  openCalls: Map<unknown, string>;
  /** The commands that it has left running in the background. */
  background: string[];
  /** When a usage limit that it has met ends, as an ISO time. */
  resetsAt?: string;
  /** Whether a flood of events was passed over, which leaves `toolCalls` short. */
  sampled?: boolean;
  /** When the model first answered, as a time in milliseconds. */
  answeredAt?: number;
  /** The tool in use, for a progress line. */
  activity?: string;
  /** The tokens of the latest request, where the CLI tells as it goes. */
  liveTokens?: number;
  deniedTools: string[];
  /** The CLI's own values that its relay reports. */
  native: WorkerEvent;
}

/** Texts that mark the lines worth parsing. The rest of a stream is only copied. */
export interface Markers {
  /** Each line with one of these is read. */
  every: string[];
  /** Of the lines with one of these, only the last is read, at the end. */
  last?: string[];
  /** As `last`, for a fact that many events repeat, and that is not worth reading a huge line for. */
  repeated?: string[];
  /** Read for progress and counts, but passed over in a flood. */
  activity?: string[];
}

/** What is known once a worker has ended. */
export interface Ending {
  /** Whether it exited by itself with code 0. */
  succeeded: boolean;
  /** The content of `finalPath`, if the CLI wrote one. */
  finalText(): string | undefined;
  /** All of stdout, for a CLI that prints text or one document. */
  stdout(): string;
  /** The end of stderr. */
  stderr: string;
  context: LaunchContext;
}

/** Runs the CLI with other arguments and gives its output; undefined if it fails or takes too long. */
export type Ask = (args: string[], limitMs: number) => Promise<string | undefined>;

/** A flag of one CLI's relay. */
export interface AgentFlag extends Flag {
  /** The access level that the flag, or each of its values, asks for. */
  access?: Access | Record<string, Access>;
  /** The common flag that this is the CLI's own name for. */
  means?: "session" | "resume-last" | "effort" | "max-budget-usd";
}

/** The first release that can do something, which `need` names. */
export interface OldestRelease {
  version: string;
  need: string;
}

/** What a CLI's own sandbox needs of the machine. */
export interface SandboxNeeds {
  /** Whether a worker with these settings uses it. */
  isUsed(settings: Settings): boolean;
  /** The arguments that run an empty command in it, for a CLI that has more than one way to make it. */
  trial?: string[];
  /** Whether a worker can do without it, on file tools alone. */
  isOptional?(settings: Settings): boolean;
}

/** Everything that we know about one CLI. It handles no process. */
export interface Agent {
  key: string;
  title: string;
  binary: string;
  /** Another name that it is installed under, which other programs use too, and how its version looks. */
  alias?: { binary: string; version: RegExp };
  /** The path or name to run in place of `binary`, where the user can choose one. */
  chosenBinary?(settings: Settings): string | undefined;
  /** What goes before the arguments of a version probe, where `chosenBinary` is an interpreter. */
  scriptArgs?(settings: Settings): string[];
  /** The ways to ask for its version, tried in turn. Default `--version`. */
  versionArgs?: string[][];
  /** Where its installers put it, from the home directory, for a shell that reaches it by an alias. */
  installDirs?: string[];
  /** How a release is told, and the oldest that can serve these settings. */
  releases?: {
    npm: string;
    version: RegExp;
    oldest(settings: Settings, inPane: boolean): OldestRelease | undefined;
  };
  /** How it depends on Linux's user namespaces. */
  sandbox?: SandboxNeeds;
  /** The commands that install it and log in. */
  install: string;
  login: string;
  /** The variable that moves its own files, which `doctor` points elsewhere. */
  homeVariable?: string;
  /** Where its credential comes from, for `doctor`. Without this its login state is unknown. */
  account?(readToml: ReadToml): Account;
  /** Its relay's flags. `model`, `effort`, `session` and the like also say what any other door may ask. */
  flags: Record<string, AgentFlag>;
  /** Whether a failed version probe stops the run. Otherwise the probe runs beside the worker. */
  probeFirst: boolean;
  support: Support;
  /** The level that each value of a lane's `sandbox` stands for, where the CLI has no such flag. */
  sandboxDial?: Record<string, Access>;
  /** What a lane's model must look like, where a lane needs one. */
  laneModel?: { pattern: RegExp; rule: string };
  /** Whether the brief can only go in an argument, which limits its size. */
  briefInArgument?: boolean;
  /** Whether a writing worker has an unconfined shell or editor. Only a relay runs it without full access. */
  alwaysHasShell?: boolean;
  /** Whether it may answer the resume of a session that it does not know with a new one. */
  mayStartAfresh?: boolean;
  /** Whether it must start outside the tree, whose files its runtime would load. `launch` then names the tree. */
  startsOutside?(settings: Pick<Settings, "cwd" | "relayFlags">): boolean;
  /** The files that the CLI keeps for itself at the top of the work tree, which are not the worker's changes. */
  litter?: string[];
  /** Whether it can hold its last message to a JSON schema. */
  takesSchema?: boolean;
  /** The figures that a resumed session reports as running totals. */
  cumulative?: (keyof Usage)[];
  /** Throws a `UserError` for settings that the CLI cannot honour. */
  check?(settings: Settings & { brief?: string }): void;
  /** Settles what only the CLI itself can tell, or says why the task cannot start. */
  prepare?(settings: Settings, ask: Ask): Promise<Partial<Settings> | Failure>;
  /** What to do about a rejected login, where `login` is not the cure. */
  loginAdvice?(cwd: string): string | undefined;
  /** The API key that pays although the user has a subscription, if there is one. */
  displacingKey?(settings: Settings): Promise<string | undefined>;
  /** The arguments that keep the user's config from undoing the level or dropping the guards. */
  overrule?(settings: Settings, guards: Guards): Promise<string[]>;
  /** Whether the CLI still has a session, where that can be seen without starting it. */
  hasSession?(id: string): boolean;
  launch(settings: Settings, context: LaunchContext): Launch;
  markers: Markers;
  read(event: WorkerEvent, transcript: Transcript, settings: Settings): void;
  /** What an event shows of the work, in words for a log. Without this, tools and the last message are shown. */
  describe?(event: WorkerEvent): string[];
  /** Completes the transcript once the worker has ended. */
  conclude?(transcript: Transcript, ending: Ending): void;
  /** Absent for a CLI that `pane run` cannot start. */
  interactive?: Interactive;
  /** Absent for a CLI that has no relay. */
  relay?: RelayProfile;
}

/** A CLI that has a relay. */
export type RelayAgent = Agent & { relay: RelayProfile };
