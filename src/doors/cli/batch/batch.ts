import {
  batch,
  type BatchOptions,
  DEFAULT_JOBS,
  executeBatch,
  planBatch,
  previewBatch,
  toRun,
} from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { announce } from "../output/progress_line.ts";
import { runReply } from "../output/reply.ts";
import { allowFlags, grantsFrom, numberIn, turnFlags } from "../runs/flags.ts";
import { board } from "./board.ts";
import { describePreview } from "./dry_run.ts";

export const flags = {
  jobs: {
    value: "N",
    allowed: /^([1-9]|[1-5]\d|6[0-4])$/,
    rule: "must be from 1 to 64",
    help: `Tasks to run at once (default ${DEFAULT_JOBS}).`,
  },
  "dry-run": { help: "Check the file and show the plan." },
  fresh: { help: "Do every task, even those that are done already." },
  shard: {
    value: "I/N",
    allowed: /^[1-9]\d{0,3}\/[1-9]\d{0,3}$/,
    rule: "must be such as 2/4",
    help: "Do only share I of N, from 1.",
  },
  "max-budget-usd": { ...turnFlags["max-budget-usd"], help: "Start no task once this much is spent." },
  cd: { value: "DIR", help: "The repository. Default: the current one." },
  ...allowFlags,
  "full-access": turnFlags["full-access"],
  "verify-unsandboxed": { help: "Run checks and set-up with your own rights." },
  "in-place": { help: "Tasks edit their worktrees, with no private view." },
  "no-verify": turnFlags["no-verify"],
  "wait-for-reset": turnFlags["wait-for-reset"],
  detach: turnFlags.detach,
} satisfies FlagTable;

export const help: Help = {
  usage: "FILE [OPTIONS]",
  about: "Runs the tasks in a JSON or YAML file, each in a worktree, and combines their\n" +
    "changes into one run to diff and apply. A second run does only what is left.\n\n" +
    '  {"verify": "npm test", "tasks": [{"id": "a", "brief": "..."},\n    {"id": "b", "brief": "...", "needs": ["a"]}]}',
  example: "delegate batch tasks.yaml --jobs 3",
};

function optionsFrom({ flags: given, invocation }: Call<typeof flags>): BatchOptions {
  const [index, count] = (given.shard ?? "1/1").split("/").map(Number);
  return {
    ...invocation,
    dir: given.cd,
    jobs: numberIn(given.jobs),
    fresh: given.fresh,
    noVerify: given["no-verify"],
    waitForReset: given["wait-for-reset"],
    shard: { index, count },
    maxBudgetUsd: numberIn(given["max-budget-usd"]),
    ...grantsFrom(given),
    inPlace: given["in-place"],
    fullAccess: given["full-access"],
    verifyUnsandboxed: given["verify-unsandboxed"],
  };
}

/** `delegate batch`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags: given, invocation } = call;
  const [file] = atMost(1, words);
  if (!file) throw new DelegateError(`name the batch file, as in: ${help.example}`);
  if (given.detach && !given["dry-run"]) {
    return { ...runReply(await batch(file, optionsFrom(call))), exitCode: 0 };
  }
  const plan = await planBatch(file, optionsFrom(call));
  if (given["dry-run"]) {
    const value = await previewBatch(plan, invocation);
    return { value, text: describePreview(value) };
  }
  using live = board();
  const hooks = { signal: listenForInterrupt(invocation.wrapperPid), onStart: announce, ...live?.hooks };
  return runReply(toRun(await executeBatch(plan, hooks, invocation)));
}
