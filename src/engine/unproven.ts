import { failedOf } from "../store/record.ts";
import type { Run } from "./run.ts";
import { wayIntoCheckout } from "../workspace/worktree/leads_back.ts";
import { UNPROVEN } from "./verdict/judge.ts";

/** Notes that checks which passed in a worktree with no view may have run the checkout's code. */
export function doubtChecks({ job: { context, inheritedNames }, outcome }: Run): void {
  const { record } = outcome;
  if (!record.worktree || record.view !== "in_place") return;
  if (!record.checks.length || failedOf(record.checks).length) return;
  const env = inheritedNames
    ? Object.fromEntries(inheritedNames.map((name) => [name, context.env[name]]))
    : context.env;
  const way = wayIntoCheckout(record.worktree, record.repo!, env);
  if (!way) return;
  outcome.unproven = true;
  record.warnings.push(
    `${UNPROVEN} ${way} leads into the checkout, so they may have tested its code and not the worktree's. ` +
      "Run them again after apply.",
  );
}
