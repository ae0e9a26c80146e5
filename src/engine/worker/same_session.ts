import { failure } from "../../agents/failures.ts";
import type { Transcript } from "../../agents/types.ts";
import type { Task } from "../types.ts";

/** Fails a resume that the CLI turned into a new session, whose worker knows nothing of the earlier turns. */
export function checkSameSession({ agent, session }: Task, transcript: Transcript): void {
  const given = transcript.sessionId;
  if (!agent.mayStartAfresh || !session || !given || given.toLowerCase() === session.toLowerCase()) return;
  transcript.failure = failure(
    "session_not_found",
    `${agent.title} has no ${agent.relay?.sessionName ?? "session"} ${session}, and began a new one`,
  );
  transcript.sessionId = undefined;
  transcript.hopeless = true;
}
