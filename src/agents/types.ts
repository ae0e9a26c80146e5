// What every CLI's adapter is given, and what it must provide.
import type { Policy } from "../confine/policy.ts";
import type { Context, Env } from "../system/context.ts";
import type { ValueRule } from "../system/flags.ts";
import type { Failure } from "./failures.ts";
import type { RawEvent, Reader, Usage } from "./events.ts";
import type { Account } from "./shared/account.ts";

/** What a worker may do: read; edit the tree and run sandboxed commands; or whatever its CLI allows. */
export type Access = "read" | "write" | "full";

/** Values for an agent's `options`, by name. */
export type OptionValues = Record<string, boolean | string | string[] | undefined>;

/** A picture, and its format as its media type names that. */
export interface Image {
  format: string;
  bytes: Uint8Array;
}

/** How a worker is to be run, in terms that hold for every CLI. `env` is the caller's. */
export interface Settings extends Context {
  access: Access;
  /** Where its model's hosts are not known, let it run in our sandbox all the same, with the network open. */
  openNetwork?: boolean;
  /** Whether its whole process runs in our sandbox, so that it may have a shell. */
  isEnclosed?: boolean;
  /** What would put it there, where it was meant to be and is not. */
  shellFix?: string;
  model?: string;
  effort?: string;
  maxTurns?: number;
  maxBudgetUsd?: number;
  /** The session to resume. */
  session?: string;
  /** Resume whichever session the CLI saw last. */
  resumeLast?: boolean;
  /** Whether the session will be resumed. False keeps none; true fixes its id before the worker starts. */
  keepSession?: boolean;
  /** The id chosen for a new session. */
  newSession?: string;
  allowNet?: string[];
  allowWrite?: string[];
  allowRead?: string[];
  /** The variables that its commands get although they are secret. */
  keepEnv?: string[];
  /** Ask for the report as `{status, report_markdown}`, where the CLI can. */
  structured?: boolean;
  /** The JSON schema to ask for in its place. */
  schema?: object;
  /** Pictures that go with the brief. */
  images?: Image[];
  /** Messages from the caller may follow the brief. */
  steerable?: boolean;
  /** The CLI's version, where it can be told. */
  release?: string;
  /** Let a reading worker search the web. */
  web?: boolean;
  /** A directory outside the tree that holds files for the worker. */
  scratchDir?: string;
  /** The user's checkout, of which the work tree may be a copy. */
  checkout?: string;
  /** What its commands may do; undefined at full access. */
  policy?: Policy;
  /** Why no sandbox can start on this machine, and the fix. */
  sandboxFault?: string;
  /** The longest that one of the worker's commands may take. */
  shellTimeoutMs?: number;
  options?: OptionValues;
}

/** The variables that a worker's commands must see, for an environment that has only `others` besides. */
export type Guards = (others: Record<string, string>) => Record<string, string>;

/** What the engine has prepared for a worker. */
export interface LaunchContext {
  brief: string;
  /** The directory that holds the run's files, which may be the caller's. */
  dir: string;
  /** The one folder of the store that the CLI may read and write. */
  privateDir: string;
  briefPath: string;
  /** Where a CLI that writes its last message to a file should put it. */
  finalPath: string;
  guards: Guards;
}

/** How to start one worker. */
export interface Launch {
  args: string[];
  /** The first message, as the CLI takes it on stdin. */
  stdin?: string;
  /** For a CLI that takes more in mid-turn: a further message in that form. Stdin then stays open until it is `idle`. */
  message?(text: string, id: string): string;
  /** Variables to set, or with undefined to remove. */
  env?: Env;
  /** Files to write first, by their path from the run's directory. */
  files?: Record<string, string | Uint8Array>;
  /** The files that the CLI keeps for itself at the top of the work tree, which are no part of the changes. */
  ownFiles?: string[];
  /** Removes what its sandbox leaves behind where a command is killed. */
  tidy?(): void;
  /** What holds the worker to its access level; null if nothing does. */
  enforcedBy: string | null;
  warnings?: string[];
  /** What the launch settled that only this CLI has. The transcript's `details` start from it. */
  details?: RawEvent;
}

/** An installed CLI. */
export interface Program {
  path: string;
  /** What goes before its arguments, where `path` is an interpreter. */
  args?: string[];
  /** Variables to set, or with undefined to remove, whenever it is started. */
  env?: Env;
  /** The ways to ask for its version, tried in turn. Default `--version`. */
  versionArgs?: string[][];
  /** Whether it must start outside the tree, whose files its runtime would load. Its launch then names the tree. */
  startsOutside?: boolean;
}

/** Runs a program and gives its output; undefined if it fails or takes too long. */
export type Ask = (program: Program, args: string[], limitMs?: number) => Promise<string | undefined>;

/** A setting that only some CLIs have. */
export interface AgentOption extends ValueRule {
  type: "boolean" | "text" | "list";
  /** The access level that each of its values stands for. */
  access?: Record<string, Access>;
  /** It lifts a safeguard, so a follow-up does not inherit it. */
  isGrant?: boolean;
}

/** What a CLI can do. A request for anything else is refused. */
export interface Capabilities {
  /** The values that it takes for each setting that it has. */
  model?: ValueRule;
  effort?: ValueRule;
  session?: ValueRule;
  maxTurns?: boolean;
  maxBudgetUsd?: boolean;
  /** What stops a reading worker from writing; null if the CLI has no such mode. */
  readOnly: string | null;
  /** Its own sandbox for a writing worker's commands; null if it has none. */
  sandbox: string | null;
  /** Whether its footprint names its model's hosts, and it has been run behind the proxy. */
  knownHosts?: boolean;
  usage: "tokens and cost" | "tokens" | "cost" | null;
  /** Whether it can hold its last message to a JSON schema. */
  schema?: boolean;
  images?: boolean;
  /** Whether the brief can only go in an argument, which limits its size. */
  briefInArgument?: boolean;
  /** Whether a writing worker has an unconfined shell or editor, whatever it is told. */
  alwaysHasShell?: boolean;
  /** Whether it may answer the resume of a session that it does not know with a new one. */
  mayStartAfresh?: boolean;
  /** The figures that a resumed session reports as running totals. */
  cumulative?: (keyof Usage)[];
}

/** The first release that can do something, which `need` names. */
export interface OldestRelease {
  version: string;
  need: string;
}

/** How a CLI's release is told, and the oldest that can serve. */
export interface Releases {
  npm: string;
  /** Finds the version in what `--version` prints. */
  version: RegExp;
  oldest(settings: Settings, inPane: boolean): OldestRelease | undefined;
}

/** What a CLI's own sandbox needs of a Linux machine. */
export interface SandboxNeeds {
  /** Whether a worker with these settings uses it. */
  isUsed(settings: Settings): boolean;
  /** The arguments that run an empty command in it, for a CLI that has more than one way to make it. */
  trial?: string[];
  /** Whether a worker can do without it, on file tools alone. */
  isOptional?(settings: Settings): boolean;
}

/** What a CLI's own process needs of the machine. Paths are absolute, and need not exist. */
export interface Footprint {
  /** The directories in which it keeps sessions and logins. */
  state: string[];
  /** The files that it rewrites outside those. */
  stateFiles?: string[];
  /** Its settings, hooks and programs, which must stay as they are. A directory ends in a slash. */
  config?: string[];
  /** The files elsewhere, and the variables, that it logs in with. */
  credentials?: string[];
  variables?: string[];
  /** Its model's servers, each a host or a URL; undefined if they cannot be known. */
  hosts?: string[];
  /** Hosts that it calls unasked, and does well without. */
  needlessHosts?: string[];
  /** What would let it log in inside our sandbox, where it now could not. */
  obstacle?: string;
}

/** How an interactive turn ended. */
export interface TurnEnd {
  answer?: string;
  failure?: string;
}

/** How a CLI's own interface is run in a tmux pane. */
export interface Interactive {
  /** `hook` is the command to run after each turn, with the CLI's JSON as its last argument or on stdin. */
  launch(
    settings: Settings,
    context: { hook: string[]; guards: Guards; dir: string },
  ): Launch | Promise<Launch>;
  /** What the screen shows once it takes a task. */
  ready: RegExp;
  /** Reads that JSON; undefined if it ends no turn of ours. With no hook, the worker is asked to make `done`. */
  hook?: { read(event: RawEvent): TurnEnd | undefined };
  /** The error that ended the last turn, from the lines above the input, where no hook tells of it. */
  failureIn?(lines: string[]): string | undefined;
}

/** Everything that we know about one CLI. It handles no process. */
export interface Agent {
  key: string;
  title: string;
  binary: string;
  /** The commands that install it and log in. */
  install: string;
  login: string;
  /** Where its installers put it, from the home directory, for a shell that reaches it by an alias. */
  installDirs?: string[];
  /** The variable that moves its own files. */
  homeVariable?: string;
  /** The version that the tests or its recorded streams come from; null if it was never run. */
  testedVersion: string | null;
  releases?: Releases;
  capabilities: Capabilities;
  options?: Record<string, AgentOption>;
  sandbox?: SandboxNeeds;
  /** Its launch sets its own sandbox from the policy, which then holds its commands but not its process. */
  rendersPolicy?: boolean;
  /** The missing files that this sandbox shows as devices while a command runs, from any directory down. */
  placeholders?: string[];
  footprint(settings: Settings): Footprint | Promise<Footprint>;
  /** Its first start unpacks its program, which it could not do in our sandbox. So it is asked for its version first. */
  unpacksItself?: boolean;
  /** Finds a CLI for which `found`, the program of its usual name, is not the whole answer. */
  locate?(
    found: string | undefined,
    settings: Settings,
    ask: Ask,
  ): Program | undefined | Promise<Program | undefined>;
  /** Where its credential comes from. Without this its login state is unknown. */
  account?(context: Context): Account | Promise<Account>;
  /** Throws a `DelegateError` for settings that the CLI cannot honour. */
  check?(settings: Settings & { brief?: string }): void;
  /** Settles what only the CLI itself can tell, or says why the task cannot start. */
  prepare?(
    settings: Settings,
    ask: (args: string[], limitMs: number) => Promise<string | undefined>,
  ): Promise<Partial<Settings> | Failure>;
  /** Whether the CLI still has a session, where that can be seen without starting it. */
  hasSession?(id: string, context: Context): boolean;
  launch(settings: Settings, context: LaunchContext): Launch | Promise<Launch>;
  /** Makes the reader of one worker's output. */
  reader(settings: Settings): Reader;
  /** Absent for a CLI that `pane run` cannot start. */
  interactive?: Interactive;
}
