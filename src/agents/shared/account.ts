// Who pays for a CLI's runs. No secret's value leaves these functions.
import type { Env } from "../../system/context.ts";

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
  /** The cure for a missing or rejected login, where the agent's `login` is not. */
  fix?: string;
}

/** A credential in an environment variable. */
export function variable(name: string, env: Env): Credential {
  return { source: name, present: Boolean(env[name]?.trim()) };
}

/** The warning for an API key that comes before a subscription, and so pays in its place. */
export function billingWarnings({ credentials }: Account): string[] {
  const [first, ...others] = credentials.filter(({ present }) => present);
  return first?.pays === "api_key" && others.some(({ pays }) => pays === "subscription")
    ? [`The API key from ${first.source} pays for this run, not your subscription.`]
    : [];
}

/** The question for a CLI that answers "Logged in" or "Not logged in", from files that only it can read. */
export function askAtHome(...args: string[]): LoginQuestion {
  return { args, loggedIn: /logged in/i, loggedOut: /not logged in/i, needsHome: true };
}
