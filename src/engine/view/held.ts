// What the outcome says of ignored paths.
import type { RunRecord } from "../../store/record.ts";
import { warnOf } from "../../system/text.ts";
import { directoryKind } from "../../workspace/directory_kinds.ts";

/** Build output and caches come and go with every command. */
export function isWorthNaming(path: string): boolean {
  return !/^(build|cache)$/.test(path.endsWith("/") && directoryKind(path) || "") &&
    !/\.(pyc|tsbuildinfo)$/.test(path);
}

/** Whether a run did something, and none of it is delivered. */
export function isAllHeld({ changes, ignored }: RunRecord): boolean {
  const named = ignored.filter(({ path }) => isWorthNaming(path));
  return !changes?.length && named.length > 0 && named.every(({ delivered }) => !delivered);
}

/** One line that names what a view delivers outside the patch, and what it holds back. */
export function describeIgnored({ id, ignored, applied, access }: RunRecord): string[] {
  const named = (isDelivered: boolean): string[] =>
    ignored.filter(({ path, delivered }) => delivered === isDelivered && isWorthNaming(path))
      .map(({ path, kind }) => kind === "deleted" ? `${path} (deleted)` : path);
  const parts = access === "read" ? warnOf("ignored paths that it tried to write", named(false)) : [
    ...warnOf(applied ? "delivered outside the patch" : "apply also delivers", named(true)),
    ...warnOf(`held back (delegate apply ${id} --only PATH)`, named(false)),
  ];
  return parts.length ? [parts.join("; ")] : [];
}
