import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";

/** Where a model name leads. */
export interface Route {
  agent: string;
  /** The name that the CLI knows it by, which for some holds the effort. */
  model: string;
  /** The effort to pass beside the name. */
  effort?: string;
  /** The effort as it was asked for. */
  requestedEffort?: string;
}

interface Family {
  names: RegExp;
  agent: string;
  efforts: string[];
  /** For a CLI with no effort flag: its spelling of the name and the effort. */
  spell?(name: string, effort?: string): string;
}

const MAX_NAME = 200;
const UP_TO_HIGH = ["low", "medium", "high"];

// The first match wins.
const FAMILIES: Family[] = [
  { names: /^gpt/, agent: "codex", efforts: [...UP_TO_HIGH, "xhigh", "max", "ultra"] },
  {
    names: /^devin-kimi-k3$/,
    agent: "devin",
    efforts: ["low", "high", "max"],
    spell: (_, effort) => effort ? `kimi-k3-${effort}` : "kimi-k3",
  },
  { names: /^(devin-|swe)/, agent: "devin", efforts: [], spell: (name) => name.replace(/^devin-/, "") },
  {
    names: /^cursor-glm-5\.2$/,
    agent: "cursor",
    efforts: ["high", "max"],
    spell: (_, effort) => effort ? `glm-5.2[reasoning=${effort}]` : "glm-5.2",
  },
  {
    names: /^cursor-grok-4\.5$/,
    agent: "cursor",
    efforts: UP_TO_HIGH,
    spell: (name, effort) => effort ? `${name}-${effort}` : "grok-4.5",
  },
  {
    names: /^cursor-grok-4\.6(-fast)?$/,
    agent: "cursor",
    efforts: [...UP_TO_HIGH, "xhigh"],
    spell: (name, effort = "high") => name.replace("4.6", `4.6-${effort}`),
  },
  {
    names: /^(cursor-|composer)/,
    agent: "cursor",
    efforts: [],
    spell: (name) => name.replace(/^cursor-/, ""),
  },
  { names: /^/, agent: "claude", efforts: [...UP_TO_HIGH, "xhigh", "max"] },
];

function refuse(model: string, reason: string): never {
  throw new DelegateError(`invalid model ${quote(model)}: ${reason}`, "invalid_model");
}

/** The right spelling of a name that Cursor's own list invites people to get wrong. */
function respell(name: string, effort?: string): string | undefined {
  const single = name.replace(/^(?:cursor-)+/, "cursor-");
  const grok = /^(cursor-grok-4\.[56])-(low|medium|high|xhigh)(-fast)?$/.exec(single);
  if (grok) return `${grok[1]}${grok[3] ?? ""}@${effort ?? grok[2]}`;
  return single === name ? undefined : single + (effort ? `@${effort}` : "");
}

/** Splits `name@effort`. */
export function splitEffort(model: string): { name: string; effort?: string } {
  const [name, effort, ...more] = model.split("@");
  if (!name || effort === "" || more.length) refuse(model, "write it as NAME or NAME@EFFORT");
  if (name.length > MAX_NAME) refuse(model, `its name is over the limit of ${MAX_NAME} characters`);
  if (!/^[A-Za-z0-9][\w.:/[\],=-]*$/.test(name)) refuse(model, "its name holds unsupported characters");
  return { name, effort };
}

/** The CLI that a `name[@effort]` belongs to, going by its prefix. With `onlyAgent` no effort is taken. */
export function routeModel(model: string, onlyAgent?: string): Route {
  const { name, effort } = splitEffort(model);
  if (onlyAgent) {
    if (effort) refuse(model, `this type of task takes no effort; use ${name}`);
    return { agent: onlyAgent, model: name };
  }
  const right = respell(name, effort);
  if (right) refuse(model, `use ${right}`);
  const { agent, efforts, spell } = FAMILIES.find(({ names }) => names.test(name))!;
  if (effort && !efforts.includes(effort)) {
    refuse(
      model,
      efforts.length ? `the effort must be one of ${efforts.join("|")}` : `it takes no effort; use ${name}`,
    );
  }
  const spelled = spell?.(name, effort) ?? name;
  if (!/^[A-Za-z0-9]/.test(spelled)) refuse(model, "a name must follow the prefix");
  return { agent, model: spelled, effort: spell ? undefined : effort, requestedEffort: effort };
}
