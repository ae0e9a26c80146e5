import { type Finding, resolve, reviewRequest, type Run, SEVERITIES } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printError } from "../../../system/stdio.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { sarifOf } from "../output/sarif.ts";
import { numberIn, runFlags } from "./flags.ts";
import { startResolved } from "./start.ts";

export const flags = {
  base: { value: "REF", help: "Review all since this branch or commit." },
  commit: { value: "REV", help: "Review one commit." },
  by: {
    value: "W[,W]",
    repeatable: true,
    help: "The reviewers, such as claude,codex. They work side by side.",
  },
  focus: { value: "TEXT", help: "What to look at most." },
  "fail-on": {
    value: "SEVERITY",
    allowed: SEVERITIES,
    help: "Exit 1 on a finding this bad or worse: critical, high, medium or low.",
  },
  sarif: { help: "Print SARIF 2.1.0." },
  fallback: runFlags.fallback,
  timeout: runFlags.timeout,
  "max-budget-usd": runFlags["max-budget-usd"],
  "wait-for-reset": runFlags["wait-for-reset"],
  name: runFlags.name,
  "in-place": { help: "The reviewer reads the tree itself, with no private view." },
  detach: runFlags.detach,
} satisfies FlagTable;

export const help: Help = {
  usage: "[RUN] [OPTIONS]",
  about: "Reviews a run, or the uncommitted change, or else the branch against its base.\n" +
    "A run goes to another vendor than wrote it. To have the findings mended:\ndelegate run --from last",
  example: "delegate review --by claude,codex --fail-on high",
};

/** `delegate review`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const { base, commit, by, focus, fallback, timeout, name, sarif, detach, "fail-on": failOn } = given;
  if (detach && (sarif || failOn)) {
    throw new DelegateError("--sarif and --fail-on need the findings: drop --detach");
  }
  const { task, ...settings } = await reviewRequest({
    ...{
      run: atMost(1, words, "review takes one run; for words use --focus")[0],
      base,
      commit,
      by,
      focus,
      fallback,
      timeout,
      name,
    },
    ...{
      maxBudgetUsd: numberIn(given["max-budget-usd"]),
      inPlace: given["in-place"],
      waitForReset: given["wait-for-reset"],
    },
  }, invocation);
  const reply = await startResolved(settings, await resolve(settings, invocation), task, detach, invocation);
  const review = reply.value as Run;
  const isBadEnough = ({ severity }: Finding): boolean =>
    SEVERITIES.indexOf(severity) <= SEVERITIES.findIndex((each) => each === failOn);
  const exitCode = review.findings?.some(isBadEnough) ? 1 : reply.exitCode;
  if (!sarif) return { ...reply, exitCode };
  printError(reply.text);
  const value = sarifOf(review);
  return { value, text: `${JSON.stringify(value, null, 2)}\n`, exitCode };
}
