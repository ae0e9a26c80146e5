import type { Finding } from "../../store/record.ts";
import { oneLine } from "../../system/text.ts";

/** A finding's first line. */
export function headlineOf({ file, line, severity, title, missing, by }: Finding): string {
  const marks = `${missing ? ` (no such ${missing})` : ""}${by ? ` [${by.join(", ")}]` : ""}`;
  return `${severity} ${oneLine(file)}${line ? `:${line}` : ""}${marks}  ${oneLine(title)}`;
}
