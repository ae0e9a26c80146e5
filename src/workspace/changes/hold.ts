import { runsByItself } from "../directory_kinds.ts";
import { kindAt } from "../disk.ts";
import type { Edit } from "../edit.ts";

/**
 * Marks the ignored paths that a worktree's edits must not bring into the `checkout` unasked: those that would run by
 * themselves, or replace the user's own. No patch shows them, so nobody has reviewed them.
 */
export function holdBackFrom(checkout: string, edits: Edit[]): Edit[] {
  const tops = new Set(
    edits.filter(({ path, ignored }) => ignored && (runsByItself(path) || kindAt(checkout, path) !== "none"))
      .map(({ ignored }) => ignored),
  );
  return edits.map((edit) => tops.has(edit.ignored) ? { ...edit, held: true } : edit);
}
