import { agentNamed, agents } from "../agents/table.ts";
import { faultAt, type KeyPath } from "../config/document.ts";
import { allowances, defaultAccess } from "../runs/access.ts";
import { isAllowed } from "../confine/proxy.ts";
import { repoOf } from "../engine/place.ts";
import { parseDuration } from "../system/duration.ts";
import { UserError } from "../system/errors.ts";
import { checkFlagValue, type FlagValues } from "../system/flags.ts";
import { dirname, resolve } from "../system/path.ts";
import { quote, shellWord } from "../system/text.ts";
import { readBrief } from "../system/user_text.ts";
import { parseChoice } from "../runs/choose_worker.ts";
import { checkOrder } from "../runs/execute.ts";
import { runFlags, type RunSettings, settingsFrom } from "../runs/resolve.ts";
import type { BatchFile, WrittenSettings, WrittenTask } from "./file.ts";
import { type Node, sortTasks } from "./graph.ts";

/** A task that is ready to run, once those that it needs have. */
export interface PlannedTask extends Node {
  brief: string;
  settings: RunSettings;
  /** The CLI that it goes to first. */
  agent: string;
}

/** A whole batch, as plain data. */
export interface Plan {
  file: string;
  /** The batch file and its brief files, whose edits say nothing new about the checkout. */
  sources: string[];
  /** Each after those that it needs. */
  tasks: PlannedTask[];
  constraints: string[];
  /** For the combination: its directory, its checks and their limits. */
  final: RunSettings;
  jobs: number;
  fresh?: boolean;
  maxBudgetUsd?: number;
  script?: string;
}

/** What the command line adds to every task. */
export interface Granted {
  cwd: string;
  root: string;
  flags: FlagValues;
}

/** A task's settings over the defaults. One that picks another worker or level drops the defaults' whole choice. */
async function overDefaults(own: WrittenSettings, defaults: WrittenSettings): Promise<WrittenSettings> {
  const { agent, model, lane, readOnly, write, ...rest } = defaults;
  const usual = agent?.toLowerCase() ??
    (model && await parseChoice(model).then(({ agent }) => agent.key, () => undefined));
  const otherWorker = own.lane || (own.agent && own.agent.toLowerCase() !== usual) ||
    Object.hasOwn(agents, own.model?.split(":")[0] ?? "");
  const ownLevel = own.readOnly !== undefined || own.write !== undefined;
  return {
    ...rest,
    ...(!otherWorker && { agent, model, lane }),
    ...(!ownLevel && { readOnly, write }),
    ...own,
  };
}

function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function checkValue(key: string, text: string): void {
  checkFlagValue(key, runFlags[flagName(key)], text);
  if (/timeout$/i.test(key)) parseDuration(text, key);
  if (key === "agent") agentNamed(agents, text.toLowerCase(), key);
}

async function settingsFor(
  written: WrittenSettings,
  { cwd, root, flags: granted }: Granted,
): Promise<RunSettings> {
  const flags: FlagValues = Object.fromEntries(
    Object.entries(written).map((
      [key, value],
    ) => [flagName(key), Array.isArray(value) && !value.length ? undefined : value || undefined]),
  );
  flags.cd = resolve(cwd, written.cd ?? ".");
  const { allowNet = [] } = allowances("write", granted);
  const unasked = written.allowNet?.find((host) => !isAllowed(host.toLowerCase(), allowNet));
  if (unasked) throw new UserError(`a file cannot open the network: pass --allow-net ${shellWord(unasked)}`);
  flags["allow-net"] = granted["allow-net"];
  flags["allow-write"] = granted["allow-write"];
  // What the defaults give every task, a reading task or one with no checks has no use for.
  if (!flags.verify) delete flags.rounds;
  const reads =
    (await settingsFrom({ ...flags, worktree: true, "allow-net": undefined, "allow-write": undefined }))
      .access === "read";
  if (reads) flags["allow-net"] = flags["allow-write"] = undefined;
  const lifted = !reads && granted["full-access"] ? { "full-access": true as const, write: undefined } : {};
  const settings = await settingsFrom({
    ...flags,
    ...lifted,
    worktree: true,
    "verify-unsandboxed": granted["verify-unsandboxed"],
  });
  if (settings.access === "full" && settings.lane && !granted["full-access"] && defaultAccess() !== "full") {
    throw new UserError(
      `lane ${settings.lane.name} has full access, which a file cannot grant: pass --full-access`,
    );
  }
  if ((await repoOf(settings.cwd))?.root !== root) {
    throw new UserError(`cd ${quote(written.cd!)} is outside the batch's repository`);
  }
  return settings;
}

function briefOf({ brief, briefFile }: WrittenTask, file: string): string {
  if (brief !== undefined && briefFile !== undefined) {
    throw new UserError("it has both brief and briefFile: keep one");
  }
  if (briefFile !== undefined) return readBrief(resolve(dirname(file), briefFile));
  if (!brief?.trim()) throw new UserError("it needs a brief or a briefFile");
  return brief;
}

/** Turns a file into tasks, refusing whatever any of them would be refused for, with its place in the file. */
export async function planTasks(
  batch: BatchFile,
  granted: Granted,
): Promise<Pick<Plan, "tasks" | "sources" | "constraints" | "final">> {
  const { document, defaults = {}, constraints = [], verify } = batch;
  const placed = async <T>(path: KeyPath, action: () => T | Promise<T>): Promise<T> => {
    try {
      return await action();
    } catch (error) {
      throw error instanceof UserError ? faultAt(document, path, error.message) : error;
    }
  };
  const checkValues = async (path: KeyPath, written: WrittenSettings): Promise<void> => {
    for (const [key, value] of Object.entries(written)) {
      const texts = typeof value === "boolean" ? [] : [value].flat();
      await placed(
        [...path, key],
        () => texts.forEach((text) => checkValue(key, text)),
      );
    }
  };
  await checkValues(["defaults"], defaults);
  const { cd, setup, allowNet, timeout } = defaults;
  const final = await placed(
    ["defaults"],
    () => settingsFor({ cd, setup, allowNet, timeout, write: true }, granted),
  );
  final.verify = await placed(["verify"], async () => (await settingsFrom({ verify })).verify);
  const tasks: PlannedTask[] = [];
  for (const at of sortTasks(batch)) {
    const { id, needs = [], brief: _text, briefFile: _file, ...own } = batch.tasks[at];
    await checkValues(["tasks", at], own);
    if (Number(own.rounds) > 1 && !(own.verify ?? defaults.verify)?.length) {
      throw faultAt(
        document,
        ["tasks", at, "rounds"],
        "it is for the task's own checks: give the task a verify",
      );
    }
    tasks.push(
      await placed(["tasks", at], async () => {
        const order = {
          brief: briefOf(batch.tasks[at], document.file),
          settings: await settingsFor(await overDefaults(own, defaults), granted),
        };
        return { id, needs: [...new Set(needs)], ...order, agent: (await checkOrder(order)).agent.key };
      }),
    );
  }
  const briefFiles = batch.tasks.flatMap(({ briefFile }) =>
    briefFile ? resolve(dirname(document.file), briefFile) : []
  );
  return { tasks, sources: [resolve(document.file), ...briefFiles], constraints, final };
}
