import { findCli, locateCli } from "../agents/installed.ts";
import { allAgents, findAgent, isAgentKey, usualAgents } from "../agents/load.ts";
import type { Agent } from "../agents/types.ts";
import type { Defaults } from "../config/defaults/schema.ts";
import { routeModel, splitEffort } from "../config/models.ts";
import type { TaskType } from "../config/task_types.ts";
import type { RunSettings, Worker } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { catching, DelegateError, isDelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";

/** The worker that `[agent:]model[@effort]` names. An agent alone stands for its own default model. */
export async function parseWorker(text: string, agent?: string): Promise<Worker> {
  const [, prefix, rest = ""] = /^([a-z]+)(?::(.*))?$/s.exec(text) ?? [];
  // The usual aliases of Claude's models are spared the whole table of agents.
  const named = prefix && !/^(haiku|sonnet|opus)$/.test(prefix) && await isAgentKey(prefix)
    ? prefix
    : undefined;
  if (named && agent && named !== agent) {
    throw new DelegateError(`--agent ${agent} contradicts the model ${quote(text)}: drop one of them`);
  }
  const [key, name] = named ? [named, rest] : [agent, text];
  if (named && !name) return { agent: named };
  // A name that its family's rules refuse may still be one that the chosen CLI knows.
  const route = key ? catching(isDelegateError, () => routeModel(name)) : routeModel(name);
  if (route && (!key || key === route.agent)) {
    return { agent: route.agent, model: route.model, effort: route.effort, modelName: text };
  }
  const { name: model, effort } = splitEffort(name);
  return { agent: key!, model, effort, modelName: text };
}

async function firstInstalled(context: Context, interactive?: boolean): Promise<string> {
  const serves = (agent: Agent): boolean => !interactive || agent.interactive !== undefined;
  const isInstalled = (agent: Agent): boolean => serves(agent) && Boolean(findCli(agent, context.env));
  const found = Object.values(usualAgents).find(isInstalled) ??
    Object.values(await allAgents()).find(isInstalled);
  if (found) return found.key;
  const { claude, codex } = usualAgents;
  if (interactive) return claude.key;
  // Last come those that go by another name. Whether such a program is the CLI is found out when it is run.
  for (const agent of Object.values(await allAgents())) {
    let isCandidate = false;
    const ask = (): Promise<undefined> => Promise.resolve(void (isCandidate = true));
    if (await locateCli(agent, { ...context, access: "write" }, ask) || isCandidate) return agent.key;
  }
  throw new DelegateError(`no agent CLI is on PATH: run \`${claude.install}\` or \`${codex.install}\``);
}

/** The first worker: as named, else as the lane, the task's type or the defaults have it, else the first CLI that is installed. */
export async function chooseWorker(
  { agent, model, nativeModel, interactive }: RunSettings,
  lane: Worker | undefined,
  type: TaskType | undefined,
  defaults: Pick<Defaults, "agent" | "model">,
  context: Context,
): Promise<Worker> {
  const key = lane?.agent ?? agent ?? type?.agent;
  if (key) await findAgent(key, "--agent");
  if (nativeModel && !key) {
    throw new DelegateError("nativeModel is one CLI's own name for a model: name the agent too");
  }
  if (nativeModel) return { agent: key!, model: nativeModel, effort: lane?.effort };
  if (model) {
    const named = await parseWorker(model, key);
    return { ...named, effort: named.effort ?? lane?.effort };
  }
  if (lane) return lane;
  const preferred = type?.variable && context.env[type.variable]?.trim();
  const typical = preferred || (type?.modelIsNominal ? undefined : type?.model);
  const worker = typical ? await parseWorker(typical, type?.agent) : undefined;
  const usual = defaults.model
    ? await parseWorker(defaults.model, defaults.agent)
    : defaults.agent
    ? { agent: defaults.agent }
    : undefined;
  if (key) return [worker, usual].find((each) => each?.agent === key) ?? { agent: key };
  return worker && (preferred || findCli(await findAgent(worker.agent, "--agent"), context.env))
    ? worker
    : usual ?? { agent: await firstInstalled(context, interactive) };
}
