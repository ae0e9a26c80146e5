// What a file in cases/ says of its CLI. The suite derives the rest from the agent's own data.
import type { FailureKind } from "../../src/agents/failures.ts";

/** Text as the CLI prints it, a list of its events, or the name of a file in tests/fixtures/streams. */
export type Output = string | object[];

/** What the worker must be started with. */
export interface Expected {
  /** Arguments that stand together, in this order. */
  argv?: string[];
  env?: Record<string, string | RegExp>;
}

export interface Case {
  /** The stdout of a good run, whose last message is `message`. */
  success: Output;
  message: string;
  sessionId?: string;
  /** Shell commands for what a good run leaves besides stdout. They see the worker's arguments. */
  script?: string;
  /** The CLI's own fields of `result.json` after that run. */
  fields?: Record<string, unknown>;
  /** The tokens and cost that `delegate run` reports for it. */
  usage?: Record<string, number | null>;
  failure: { stdout?: Output; stderr?: string; exit: number; kind: FailureKind };
  /** Flags that every new run needs, through either door. */
  flags?: string[];
  /** What the CLI prints for other calls than a task, by their first argument. */
  answers?: Record<string, string>;
  /** The relay's flags that resume. Absent if the CLI cannot. */
  resume?: Expected & { flags: string[] };
  /** The relay's flags for reading. `run` holds for `delegate run`, and `enclosed` in our sandbox, where those differ. Absent with no such mode. */
  readOnly?: Expected & { flags: string[]; run?: Expected; enclosed?: Expected };
}
