// What a run's record says of the uncommitted work that it destroyed, and of the secrets that it wrote.
import type { RunRecord } from "../../store/record.ts";
import { warnOf } from "../../system/text.ts";

/** Notes more paths at which uncommitted work was deleted or replaced. */
export function addDiscarded(record: RunRecord, paths: string[] = []): void {
  if (paths.length) record.discarded = [...new Set([...record.discarded ?? [], ...paths])];
}

/** Adds the warnings for both, once the changes are complete. */
export function warnOfLosses(record: RunRecord): void {
  const { changes, ignored, secretFiles = [], id, applied } = record;
  // What one round made and the next removed was never the user's.
  const noted = new Set(record.discarded);
  const [files, tops] = [changes ?? [], ignored].map((list) =>
    list.filter(({ path, kind }) => kind !== "added" && noted.has(path)).map(({ path }) => path)
  );
  record.discarded = files.length || tops.length ? [...files, ...tops] : undefined;
  const remedy = applied ? `; delegate undo ${id} brings` : undefined;
  record.warnings.push(
    ...warnOf(
      remedy ? `uncommitted work was destroyed${remedy} it back` : "the changes destroy uncommitted work",
      files,
    ),
    ...warnOf(`ignored files were overwritten or deleted${remedy ? `${remedy} them back` : ""}`, tops),
    ...warnOf("a secret's value was written into", secretFiles),
  );
}
