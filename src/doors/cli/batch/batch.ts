import { maxBudgetFlag } from "../../../agents/shared/common.ts";
import { existingDirectory } from "../../../runs/access.ts";
import { repoOf } from "../../../engine/place.ts";
import { attempt, UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import { board } from "./board.ts";
import { conductBatch } from "../../../batch/run.ts";
import { describePlan } from "./dry_run.ts";
import { readBatchFile } from "../../../batch/file.ts";
import { shardOf } from "../../../batch/graph.ts";
import { type Plan, planTasks } from "../../../batch/plan.ts";
import { atMost } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { runReply } from "../output/reply.ts";
import { turnFlags } from "../../../runs/resolve.ts";
import { detach } from "../runs/start.ts";

const JOBS = 4;

export const flags: FlagTable = {
  jobs: {
    value: "N",
    allowed: /^([1-9]|[1-5]\d|6[0-4])$/,
    rule: "must be from 1 to 64",
    help: `Tasks to run at once (default ${JOBS}).`,
  },
  "dry-run": { help: "Check the file and show the plan." },
  fresh: { help: "Do every task, even those that are done already." },
  shard: {
    value: "I/N",
    allowed: /^[1-9]\d{0,3}\/[1-9]\d{0,3}$/,
    rule: "must be such as 2/4",
    help: "Do only share I of N, from 1.",
  },
  "max-budget-usd": { ...maxBudgetFlag, help: "Start no task once this much is spent." },
  cd: { value: "DIR", help: "The repository. Default: the current one." },
  "allow-net": turnFlags["allow-net"],
  "allow-write": turnFlags["allow-write"],
  "full-access": turnFlags["full-access"],
  "verify-unsandboxed": { help: "Run checks and set-up with your own rights." },
  detach: turnFlags.detach,
};

export const help: Help = {
  usage: "FILE [OPTIONS]",
  about: "Runs the tasks in a JSON or YAML file, each in a worktree, and combines their\n" +
    "changes into one run to diff and apply. A second run does only what is left.\n\n" +
    '  {"verify": "npm test", "tasks": [{"id": "a", "brief": "..."},\n    {"id": "b", "brief": "...", "needs": ["a"]}]}',
  example: "delegate batch tasks.yaml --jobs 3",
};

async function planFrom({ words, flags, invocation }: Call): Promise<Plan> {
  const [path] = atMost(1, words);
  if (!path) throw new UserError(`name the batch file, as in: ${help.example}`);
  const [share, shares] = String(flags.shard ?? "1/1").split("/").map(Number);
  if (share > shares) throw new UserError(`invalid --shard ${flags.shard}: I must be from 1 to N`);
  const cwd = Deno.realPathSync(existingDirectory(flags.cd as string | undefined ?? ".", "--cd"));
  const root = (await repoOf(cwd))?.root;
  if (!root) throw new UserError("a batch needs a git repository: run it in one, or pass --cd");
  const planned = await planTasks(await readBatchFile(path), { cwd, root, flags });
  return {
    ...planned,
    // A pipe has no real path.
    file: (attempt(() => Deno.realPathSync(path)) ?? path) + (shares > 1 ? `#${flags.shard}` : ""),
    tasks: shardOf(planned.tasks, share, shares),
    jobs: Number(flags.jobs ?? JOBS),
    fresh: Boolean(flags.fresh),
    maxBudgetUsd: Number(flags["max-budget-usd"]) || undefined,
    script: invocation.script,
  };
}

/** `delegate batch`. */
export async function run(call: Call): Promise<Reply> {
  const plan = await planFrom(call);
  if (call.flags["dry-run"]) return await describePlan(plan);
  if (call.flags.detach) return await detach("_run", { plan });
  using live = board();
  const { record, dir } = await conductBatch(plan, {
    signal: listenForInterrupt(call.invocation.wrapperPid),
    ...live?.hooks,
  });
  return runReply({ id: record.id, dir, record });
}
