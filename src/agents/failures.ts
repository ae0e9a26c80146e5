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
  | "steered"
  | "cli_missing"
  | "cli_outdated"
  | "preflight"
  | "storage"
  | "no_output"
  | "read_only_violation"
  | "setup_failed"
  | "checks_failed"
  | "conflict"
  | "git_state"
  | "secret"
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
  /** When a rate limit ends, as an ISO time. */
  resetsAt?: string;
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

// An account's limit can come as HTTP 400, 402, 403 or 429, so these words count for more than a status.
const USAGE_LIMIT = new RegExp(
  [
    /(usage|spend|spending|credit|weekly|free requests) (limit|cap)/,
    /you(['’]ve| have)? (hit|reached) (your|the) [^.\n]{0,40}limit/,
    /out of (extra usage|usage|credits)|usage (exceeded|allocation)|(extra usage|usage credits)\b/,
    /insufficient.(credit|balance|quota)|credit balance|balance exhausted|upgrade to plus/,
    /(?<!disk )quota exceeded|exceeded your (current quota|premium request)|no quota|exhausted your/,
  ].map(({ source }) => source).join("|"),
  "i",
);

// Most CLIs give the cause only in words. The first match wins.
const WORDINGS: [FailureKind, RegExp][] = [
  [
    "session_not_found",
    /no (conversation|rollout|(saved )?session( "[^"]*")?) found|(session|thread|conversation)( "[^"]*"| '[^']*')? not found|does not match any session/i,
  ],
  ["sandbox_unavailable", /sandbox required but unavailable|failed to prepare \w+ sandbox|^bwrap: /im],
  ["rate_limit", /rate.?limit|too many requests|(?<!disk )quota/i],
  [
    "auth",
    /unauthori[sz]ed|not (logged|signed) in|api.?key|missing environment variable|authenticat|(log|sign) ?in again/i,
  ],
  [
    "model_not_found",
    /model.{0,80}(not found|not exist|not supported)|unknown model|model_not_found|model identifier is invalid/i,
  ],
  ["overloaded", /overloaded|high demand|at capacity/i],
  [
    "network",
    /ECONNREFUSED|ENOTFOUND|connection (error|refused|failed)|unable to connect|error sending request|waiting for network|fetch failed|cannot connect to api/i,
  ],
];

function kindOfStatus(status: number): FailureKind | undefined {
  if (status === 401 || status === 403) return "auth";
  if (status === 404) return "model_not_found";
  if (status === 402 || status === 429) return "rate_limit";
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
  if (USAGE_LIMIT.test(text)) return failure("rate_limit", text);
  // Bedrock answers 403 for a model that the account has not enabled.
  if (/access to the model with the specified model ID/.test(text)) return failure("model_not_found", text);
  const code = status ?? Number(/\b(?:status(?: code)?|HTTP|API Error):? (\d{3})\b/i.exec(text)?.[1]);
  return failure(
    kindOfStatus(code) ?? WORDINGS.find(([, words]) => words.test(text))?.[0] ?? "worker_error",
    text,
  );
}
