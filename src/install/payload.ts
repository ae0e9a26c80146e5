/** What `install` hands out. It is a file beside the bundles, so no other command loads it. */
export interface Payload {
  /** Each skill's files, by their paths within the skill. */
  skills: Record<string, Record<string, string>>;
  /** Each entry's bundle, by its file name. */
  bundles: Record<string, string>;
}

/** The payload's file name. */
export const PAYLOAD_FILE = "payload.json";
