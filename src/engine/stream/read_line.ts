// Puts a CLI's events through its reader.
import type { RawEvent, Reader, WorkerEvent } from "../../agents/events.ts";
import { firstText } from "../../agents/shared/values.ts";
import { parseLine } from "./parse_line.ts";

function sessionIn({ sessionFields = [] }: Reader, raw: RawEvent): WorkerEvent[] {
  const id = firstText(
    ...sessionFields.map((path) => path.split(".").reduce((value, key) => value?.[key], raw)),
  );
  return id ? [{ type: "session", id }] : [];
}

function readEvent(reader: Reader, raw: RawEvent): WorkerEvent[] {
  const { always = {}, latest = {}, progress = {} } = reader;
  const names = reader.namesOf(raw).filter((name) => typeof name === "string");
  return sessionIn(reader, raw).concat(
    names.flatMap((name) =>
      [always, latest, progress].find((table) => Object.hasOwn(table, name))?.[name](raw) ?? []
    ),
  );
}

/** Our events for one line of output; undefined if the line holds no JSON. */
export function readLine(reader: Reader, line: string): WorkerEvent[] | undefined {
  const raws = parseLine(line);
  return raws.length ? raws.flatMap((raw) => readEvent(reader, raw)) : undefined;
}

/** The session that a line names. No handler sees the line, so it can be read out of its turn. */
export function readSession(reader: Reader, line: string): WorkerEvent[] {
  return parseLine(line).flatMap((raw) => sessionIn(reader, raw));
}
