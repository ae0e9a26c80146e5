import type { Invocation } from "../../system/invocation.ts";
import type { Document } from "./documents.ts";
import type { Observation, RunFacts } from "./observe.ts";

/** One dispatch: a prepared request, and where its results go. */
export interface Job {
  facts: RunFacts;
  request: Document;
  observation: Observation;
  /** Present for a resumable run; with an id, for a follow-up. */
  session?: { resumeId?: string };
  invocation: Invocation;
}
