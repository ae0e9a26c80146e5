import { agentNamed, agentsWith, allAgents, usualAgents } from "../agents/load.ts";
import type { Agent } from "../agents/types.ts";
import { routeModel, splitEffort } from "../config/models.ts";
import type { TaskType } from "../config/task_types.ts";
import type { Fallback } from "../engine/types.ts";
import { attempt, UserError } from "../system/errors.ts";
import { findCli } from "../agents/installed.ts";
import { findProgram } from "../system/files.ts";
import { quote } from "../system/text.ts";
import type { RunSettings } from "./resolve.ts";

/** A CLI, and the model to ask of it. */
export type Choice = Omit<Fallback, "brief">;

/** The worker that `[agent:]model[@effort]` names. An agent alone stands for its own default model. */
export async function parseChoice(text: string, agentKey?: string): Promise<Choice> {
  const [, prefix, rest = ""] = /^([a-z]+)(?::(.*))?$/s.exec(text) ?? [];
  const agents = await agentsWith(agentKey, prefix, attempt(() => routeModel(text).agent));
  const named = prefix && Object.hasOwn(agents, prefix) ? prefix : undefined;
  if (named && agentKey && named !== agentKey) {
    throw new UserError(`--agent ${agentKey} contradicts the model ${quote(text)}: drop one of them`);
  }
  const [key, name] = named ? [named, rest] : [agentKey, text];
  if (named && !name) return { agent: agents[named] };
  const route = key ? attempt(() => routeModel(name)) : routeModel(name);
  if (route && (!key || key === route.agent)) {
    return { agent: agents[route.agent], model: route.model, effort: route.effort, modelName: text };
  }
  const { name: model, effort } = splitEffort(name);
  return { agent: agentNamed(agents, key!, "--agent"), model, effort, modelName: text };
}

async function firstInstalled(): Promise<Agent> {
  const usual = Object.values(usualAgents).find(findCli);
  if (usual) return usual;
  const agents = await allAgents();
  const all = Object.values(agents);
  // An alias comes last: only its version can tell that it is not some other program.
  const found = all.find(findCli) ??
    all.find(({ alias }) => alias && findProgram(alias.binary));
  if (found) return found;
  throw new UserError(
    `no agent CLI is on PATH: run \`${agents.claude.install}\` or \`${agents.codex.install}\``,
  );
}

/** The first worker: as named, else as the task's type has it, else the first CLI that is installed. */
export async function chooseWorker({ agent, model, lane }: RunSettings, type: TaskType): Promise<Choice> {
  const key = agent ?? type.agent;
  const agents = await agentsWith(key);
  if (key) agentNamed(agents, key, "--agent");
  if (model) {
    const named = await parseChoice(model, key);
    return { ...named, effort: named.effort ?? lane?.effort };
  }
  if (lane) return { agent: agents[key!], model: lane.model, effort: lane.effort };
  const preferred = type.variable && Deno.env.get(type.variable)?.trim();
  const typical = preferred || (type.modelIsNominal ? undefined : type.model);
  const choice = typical ? await parseChoice(typical, type.agent) : undefined;
  if (key) return choice?.agent.key === key ? choice : { agent: agents[key] };
  return choice && (preferred || findCli(choice.agent)) ? choice : { agent: await firstInstalled() };
}
