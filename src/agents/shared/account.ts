// What `doctor` can find out about who pays for a CLI's runs. No secret's value leaves these functions.
import type { WorkerEvent } from "../types.ts";

/** One place that a CLI takes its credential from. */
export interface Credential {
  /** Its name for a person: a variable, a file or a setting. */
  source: string;
  present: boolean;
  /** How its use is billed, where that is certain. */
  pays?: "subscription" | "api_key";
}

/** How a CLI is asked whether it is logged in. An answer that matches neither pattern means "unknown". */
export interface LoginQuestion {
  args: string[];
  loggedIn: RegExp;
  loggedOut: RegExp;
  /** Whether it can answer only from the user's own home, as for a keychain. It may then write there. */
  needsHome?: boolean;
}

/** How a headless run of one CLI is authenticated. */
export interface Account {
  /** In order of precedence. */
  credentials: Credential[];
  /** What follows when none is present. Without it the login state is unknown. */
  otherwise?: "logged_out" | LoginQuestion;
  /** The cure for being logged out, where the agent's `login` is not. */
  fix?: string;
}

/** A TOML file's content; empty if it is missing, undefined if invalid. Passed in, so no run loads a parser. */
export type ReadToml = (path: string) => WorkerEvent | undefined;

/** A credential in an environment variable. */
export function variable(name: string): Credential {
  return { source: name, present: Boolean(Deno.env.get(name)?.trim()) };
}

/** The API key that comes before a subscription, and so pays in its place. */
export function displacingKey({ credentials }: Account): string | undefined {
  const [first, ...others] = credentials.filter(({ present }) => present);
  return first?.pays === "api_key" && others.some(({ pays }) => pays === "subscription")
    ? first.source
    : undefined;
}

/** The question for a CLI that answers "Logged in" or "Not logged in", from files that only it can read. */
export function askAtHome(...args: string[]): LoginQuestion {
  return { args, loggedIn: /logged in/i, loggedOut: /not logged in/i, needsHome: true };
}
