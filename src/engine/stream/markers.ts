import type { Reader } from "../../agents/events.ts";

/** A text that marks a line as worth parsing, and the part of the reader that wants it. */
export interface Marker {
  text: string;
  kind: "always" | "latest" | "progress" | "session";
}

/** A reader's names as they stand in JSON. Inside a string the quotes are escaped, so no text can pass for one. */
export function markersOf(reader: Reader): Marker[] {
  const markers = (kind: Marker["kind"], names: string[]): Marker[] =>
    Array.from(new Set(names), (name) => ({ text: JSON.stringify(name), kind }));
  // Any key of a path will do, and the longest is the fastest to search for.
  const keys = (reader.sessionFields ?? []).map((path) =>
    path.split(".").sort((a, b) => b.length - a.length)[0]
  );
  return [
    ...(["always", "latest", "progress"] as const).flatMap((kind) =>
      markers(kind, Object.keys(reader[kind] ?? {}))
    ),
    ...markers("session", keys),
  ];
}
