/** Why a run failed, in terms that a caller can act on. */
export type FailureKind =
  | "auth"
  | "rate_limit"
  | "overloaded"
  | "network"
  | "model_not_found"
  | "model_catalog_unavailable"
  | "max_turns"
  | "budget"
  | "sandbox_unavailable"
  | "session_not_found"
  | "stalled"
  | "timeout"
  | "cancelled"
  | "cli_missing"
  | "preflight"
  | "storage"
  | "no_output"
  | "read_only_violation"
  | "setup_failed"
  | "checks_failed"
  | "conflict"
  | "unmet_need"
  | "tasks_failed"
  | "internal"
  | "worker_error";

/** A classified failure. `retryable` says whether the same call may succeed later. */
export interface Failure {
  kind: FailureKind;
  message: string;
  retryable: boolean;
  /** The models that the CLI offers in place of an unknown one. */
  available?: string[];
}

const RETRYABLE: FailureKind[] = [
  "rate_limit",
  "overloaded",
  "network",
  "model_catalog_unavailable",
  "stalled",
  "timeout",
];

const MAX_MESSAGE = 4000;

/** A failure of a known kind. */
export function failure(kind: FailureKind, message: string): Failure {
  return { kind, message: message.slice(0, MAX_MESSAGE).toWellFormed(), retryable: RETRYABLE.includes(kind) };
}

// Most CLIs give the cause only in words. The first match wins.
const WORDINGS: [FailureKind, RegExp][] = [
  [
    "session_not_found",
    /no (conversation|rollout|(saved )?session( "[^"]*")?) found|(session|thread|conversation)( "[^"]*"| '[^']*')? not found|does not match any session/i,
  ],
  ["sandbox_unavailable", /sandbox required but unavailable|^bwrap: /im],
  ["rate_limit", /rate.?limit|too many requests|usage limit|quota|credit balance/i],
  [
    "auth",
    /unauthori[sz]ed|not (logged|signed) in|api.?key|missing environment variable|authenticat|(log|sign) ?in again/i,
  ],
  ["model_not_found", /model.{0,80}(not found|not exist|not supported)|unknown model|model_not_found/i],
  ["overloaded", /overloaded|high demand|at capacity/i],
  [
    "network",
    /ECONNREFUSED|ENOTFOUND|connection (error|refused|failed)|unable to connect|error sending request/i,
  ],
];

function kindOfStatus(status: number): FailureKind | undefined {
  if (status === 401 || status === 403) return "auth";
  if (status === 404) return "model_not_found";
  if (status === 429) return "rate_limit";
  return status >= 500 ? "overloaded" : undefined;
}

/** The failure for a model that the CLI refused, with the names that it listed in its place. */
export function unknownModel(model: string, listed: string[]): Failure {
  const available = listed.map((name) => name.trim()).filter(Boolean).slice(0, 8);
  return { ...failure("model_not_found", `the CLI does not know the model ${model}`), available };
}

/** Classifies a CLI's error by its HTTP status, given or quoted, and else by its words. */
export function classify(message: string, status?: number): Failure {
  const text = message.slice(0, MAX_MESSAGE);
  const code = status ?? Number(/\b(?:status(?: code)?|HTTP|API Error):? (\d{3})\b/i.exec(text)?.[1]);
  return failure(
    kindOfStatus(code) ?? WORDINGS.find(([, words]) => words.test(text))?.[0] ?? "worker_error",
    text,
  );
}
