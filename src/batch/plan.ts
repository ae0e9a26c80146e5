// From a batch file to the requests of its tasks.
import { findAgent, isAgentKey } from "../agents/load.ts";
import { atKey, faultAt, type KeyPath } from "../config/document.ts";
import { isAllowed } from "../confine/proxy.ts";
import type { Grants } from "../engine/types.ts";
import { allowances, defaultAccess } from "../runs/access.ts";
import { parseWorker } from "../runs/choose_worker.ts";
import { configuredFor } from "../runs/configured.ts";
import { checkCombination, checkRequest, resolve } from "../runs/resolve.ts";
import type { ResolvedSettings, RunSettings } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { DelegateError, ifExists } from "../system/errors.ts";
import { existingDirectory } from "../system/files.ts";
import { dirname, resolve as resolvePath } from "../system/path.ts";
import { quote, shellWord } from "../system/text.ts";
import { readBrief } from "../system/user_text.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { type BatchFile, readBatchFile, type WrittenSettings, type WrittenTask } from "./file.ts";
import { type Node, shardOf, sortTasks } from "./graph.ts";
import { DEFAULT_JOBS } from "./jobs.ts";

/** How to run a batch file, and what the caller grants every task. `cwd` is the caller's. */
export interface BatchOptions extends Context, Grants {
  /** A directory in the repository. Default: the caller's. */
  dir?: string;
  jobs?: number;
  /** Do every task, even those that are done already. */
  fresh?: boolean;
  /** Do only this share of the tasks, counted from 1. */
  shard?: { index: number; count: number };
  /** Start no task once this much is spent. */
  maxBudgetUsd?: number;
  fullAccess?: boolean;
  verifyUnsandboxed?: boolean;
  /** Skip the project's default checks. */
  noVerify?: boolean;
  /** A task that meets a usage limit sleeps until that ends. */
  waitForReset?: boolean;
  /** No task gets a private view. */
  inPlace?: boolean;
  script?: string;
}

/** A task that is ready to run, once those that it needs have. */
export interface PlannedTask extends Node {
  brief: string;
  settings: ResolvedSettings;
  /** The worker as the file names it. */
  asked: Pick<RunSettings, "agent" | "model">;
  /** The CLI that it goes to first. */
  agent: string;
}

/** A whole batch, as plain data. */
export interface Plan extends Pick<BatchOptions, "fresh" | "maxBudgetUsd" | "script"> {
  file: string;
  root: string;
  /** The batch file and its brief files, whose edits say nothing new about the checkout. */
  sources: string[];
  /** Each after those that it needs. */
  tasks: PlannedTask[];
  constraints: string[];
  /** For the combination: its directory, its checks and their limits. */
  final: Pick<
    ResolvedSettings,
    | "cwd"
    | "access"
    | keyof Grants
    | "timeout"
    | "setup"
    | "defaultSetup"
    | "warnings"
    | "verify"
    | "verifyUnsandboxed"
    | "inPlace"
  >;
  jobs: number;
}

type Granted = BatchOptions & { dir: string; root: string };

/** A task's settings over the defaults. One that picks another worker or level drops the defaults' whole choice. */
async function overDefaults(own: WrittenSettings, defaults: WrittenSettings): Promise<WrittenSettings> {
  const { agent, model, lane, readOnly, write, ...rest } = defaults;
  const usual = async (): Promise<string | undefined> => agent ?? (model && (await parseWorker(model)).agent);
  const otherWorker = own.lane || (own.agent && own.agent !== await usual()) ||
    (own.model && await isAgentKey(own.model.split(":")[0]));
  const ownLevel = own.readOnly !== undefined || own.write !== undefined;
  return {
    ...rest,
    ...(!otherWorker && { agent, model, lane }),
    ...(!ownLevel && { readOnly, write }),
    ...own,
  };
}

/** The directory that `cd` names, which must lie in the batch's repository. */
async function directoryOf({ cd = "." }: WrittenSettings, { dir, root, env }: Granted): Promise<string> {
  const cwd = existingDirectory(dir, cd, "cd");
  if ((await repoOf({ cwd, env }))?.root === root) return cwd;
  throw new DelegateError(`cd ${quote(cd)} is outside the batch's repository`);
}

function checkHosts({ allowNet = [] }: WrittenSettings, granted: Granted): void {
  const allowed = allowances("write", granted, granted, granted.dir).allowNet;
  const unasked = allowNet.find((host) =>
    !granted.allowNet?.includes(host) && !isAllowed(host.toLowerCase(), allowed)
  );
  if (unasked) {
    throw new DelegateError(`a file cannot open the network: pass --allow-net ${shellWord(unasked)}`);
  }
}

async function resolveTask(written: WrittenSettings, granted: Granted): Promise<ResolvedSettings> {
  const { cd: _cd, allowNet: _hosts, readOnly, write, verify, rounds, ...same } = written;
  if (readOnly && write) throw new DelegateError("readOnly and write are mutually exclusive: keep one");
  checkHosts(written, granted);
  const asked: RunSettings = {
    ...same,
    // The default checks judge the tasks together: one alone may leave the tree half done.
    ...verify?.length
      ? { verify, rounds }
      : written.lane || written.type || written.bestOf || written.escalate
      ? {}
      : { verify: [] },
    waitForReset: granted.waitForReset,
    cwd: await directoryOf(written, granted),
    access: readOnly ? "read" : write ? "write" : undefined,
    worktree: true,
    inPlace: granted.inPlace,
    verifyUnsandboxed: granted.verifyUnsandboxed,
    allowRead: granted.allowRead,
    keepEnv: granted.keepEnv,
  };
  const { fullAccess, allowNet, allowWrite, env } = granted;
  // The level is settled first, since a reading task has no use for the grants.
  const { access } = await resolve({ ...asked, openNetwork: true }, granted);
  if (access === "read") return await resolve(asked, granted);
  if (access === "full" && !fullAccess && defaultAccess("write", env) !== "full") {
    throw new DelegateError(
      `lane ${asked.lane} has full access, which a file cannot grant: pass --full-access`,
    );
  }
  return await resolve({ ...asked, allowNet, allowWrite, ...fullAccess && { access: "full" } }, granted);
}

function briefOf({ brief, briefFile }: WrittenTask, file: string): string {
  if (brief !== undefined && briefFile !== undefined) {
    throw new DelegateError("it has both brief and briefFile: keep one");
  }
  if (briefFile !== undefined) return readBrief(resolvePath(dirname(file), briefFile));
  if (!brief?.trim()) throw new DelegateError("it needs a brief or a briefFile");
  return brief;
}

/** Turns a file into tasks, refusing whatever any of them would be refused for, with its position in the file. */
async function planTasks(
  batch: BatchFile,
  path: string,
  granted: Granted,
): Promise<Pick<Plan, "tasks" | "final">> {
  const { document, defaults = {}, verify } = batch;
  const at = <T>(keys: KeyPath, action: () => T | Promise<T>): Promise<T> => atKey(document, keys, action);
  const access = granted.fullAccess ? "full" : "write";
  const { setup, timeout } = defaults;
  const cwd = await at(["defaults"], () => (checkHosts(defaults, granted), directoryOf(defaults, granted)));
  if (defaults.agent) await at(["defaults", "agent"], () => findAgent(defaults.agent!, "agent"));
  await at(["verify"], () => checkCombination({ verify }));
  const { inPlace, root, env } = granted;
  const configured = await configuredFor(
    { verifyUnsandboxed: granted.verifyUnsandboxed },
    { root, isFull: access === "full" },
    env,
  );
  const final: Plan["final"] = {
    ...{ cwd, access, setup, timeout, inPlace, warnings: configured.warnings },
    defaultSetup: setup ? undefined : configured.setup,
    verify: verify ?? (granted.noVerify ? undefined : configured.verify),
    verifyUnsandboxed: granted.verifyUnsandboxed ?? configured.verifyUnsandboxed,
    ...allowances(access, granted, granted, granted.dir, {}, configured),
  };
  const tasks: PlannedTask[] = [];
  for (const index of sortTasks(batch)) {
    const { id, needs = [], brief: _text, briefFile: _file, ...own } = batch.tasks[index];
    if (Number(own.rounds) > 1 && !(own.verify ?? defaults.verify)?.length) {
      throw faultAt(
        document,
        ["tasks", index, "rounds"],
        "it is for the task's own checks: give the task a verify",
      );
    }
    await at(["tasks", index], async () => {
      const brief = briefOf(batch.tasks[index], path);
      const written = await overDefaults(own, defaults);
      const settings = await resolveTask(written, granted);
      await checkRequest({ ...settings, task: brief }, granted);
      const asked = { agent: written.agent, model: written.model };
      tasks.push({ id, needs: [...new Set(needs)], brief, settings, asked, agent: settings.worker.agent });
    });
  }
  return { tasks, final };
}

/** Reads a batch file, and resolves each of its tasks. */
export async function planBatch(file: string, options: BatchOptions): Promise<Plan> {
  const {
    env,
    jobs = DEFAULT_JOBS,
    fresh,
    maxBudgetUsd,
    script,
    shard: { index, count } = { index: 1, count: 1 },
  } = options;
  if (index > count) throw new DelegateError(`invalid --shard ${index}/${count}: I must be from 1 to N`);
  const dir = Deno.realPathSync(existingDirectory(options.cwd, options.dir ?? ".", "--cd"));
  const root = (await repoOf({ cwd: dir, env }))?.root;
  if (!root) throw new DelegateError("a batch needs a git repository: run it in one, or pass --cd");
  const path = resolvePath(options.cwd, file);
  const batch = await readBatchFile(path, file);
  const { tasks, final } = await planTasks(batch, path, { ...options, dir, root });
  return {
    ...{ root, final, jobs, fresh, maxBudgetUsd, script, constraints: batch.constraints ?? [] },
    // A pipe has no real path.
    file: (ifExists(() => Deno.realPathSync(path)) ?? path) + (count > 1 ? `#${index}/${count}` : ""),
    sources: [
      path,
      ...batch.tasks.flatMap(({ briefFile }) => briefFile ? resolvePath(dirname(path), briefFile) : []),
    ],
    tasks: shardOf(tasks, index, count),
  };
}
