import type { Access, Agent } from "../agents/types.ts";
import { lastSessionRun, runsOfSession, sessionBusy } from "../store/sessions.ts";
import { repoOf } from "../engine/place.ts";

/** The session that a resume will continue, and the level that it may keep. */
export interface Resumption {
  session?: string;
  resumeLast?: boolean;
  /** Never `full`, which must be asked for each time. Undefined for a session that we did not record. */
  access?: Access;
}

/**
 * Finds the session to resume: the named one, or else the last that we recorded in the directory.
 * Only with no such record is the CLI asked for its own last, which may be the caller's live session.
 */
export async function findResumption(agent: Agent, cwd: string, session?: string): Promise<Resumption> {
  const real = Deno.realPathSync(cwd);
  const previous = session
    ? runsOfSession(agent.key, session).next().value
    : lastSessionRun(agent.key, real, (await repoOf(cwd))?.root ?? real);
  if (!previous) return session ? { session } : { resumeLast: true };
  if (previous.status === "running") throw sessionBusy(previous.sessionId!);
  return { session: previous.sessionId!, access: previous.access === "read" ? "read" : "write" };
}
