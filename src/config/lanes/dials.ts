// A lane's dials are its CLI's relay flags under shared names.
import { canRead } from "../../agents/support.ts";
import type { Access, Agent } from "../../agents/types.ts";
import { parseDuration } from "../../system/duration.ts";
import { UserError } from "../../system/errors.ts";
import { checkFlagValue, type FlagValues } from "../../system/flags.ts";

/** What a lane's dials come to. */
export interface Dialled {
  access?: Access;
  /** The flags that choose a mode, which give way together to any that the caller passes. */
  modeFlags: FlagValues;
  flags: FlagValues;
}

const FLAG_NAMES: Record<string, string[]> = {
  model: ["model"],
  effort: ["effort"],
  provider: ["provider"],
  variant: ["variant"],
  sandbox: ["sandbox"],
  permissionMode: ["permission-mode", "mode"],
  force: ["no-force"],
};

function flagBehind({ flags }: Agent, dial: string): string | undefined {
  // A switch would be turned on by any text, even by "off".
  return Object.keys(flags).filter((name) => flags[name].value || dial === "force")
    .find((name) => FLAG_NAMES[dial].includes(name) || flags[name].means === dial);
}

/** The dials that a CLI takes. */
export function dialsOf(agent: Agent): string[] {
  const flagged = Object.keys(FLAG_NAMES).filter((dial) =>
    flagBehind(agent, dial) || (dial === "sandbox" && agent.sandboxDial)
  );
  return ["timeout", ...canRead(agent) ? ["readOnly"] : [], ...flagged];
}

/** The flag by which a CLI's relay is asked for a level. A switch is preferred. */
function flagsForAccess({ flags }: Agent, level: Access): FlagValues {
  const name = Object.keys(flags).find((name) => flags[name].access === level);
  if (name) return { [name]: true };
  const pairs = Object.entries(flags).flatMap(([name, { access }]) =>
    Object.entries(typeof access === "object" ? access : {}).filter(([, asked]) => asked === level).map((
      [value],
    ) => [name, value])
  );
  return Object.fromEntries(pairs.slice(0, 1));
}

function setAccess(dialled: Dialled, access: Access, modeFlags: FlagValues): void {
  if (dialled.access && (dialled.access === "read") !== (access === "read")) {
    throw new UserError("it contradicts the lane's other mode: a lane either reads or writes");
  }
  Object.assign(dialled, { access, modeFlags });
}

/** Adds one dial to what a lane comes to. Throws a `UserError` that says what is wrong with it. */
export function turnDial(dialled: Dialled, agent: Agent, dial: string, value: string | boolean): void {
  const dials = dialsOf(agent);
  if (!dials.includes(dial)) {
    throw new UserError(`${agent.key} has no such dial; it takes: ${dials.join(", ")}`);
  }
  if (dial === "readOnly") {
    return value ? setAccess(dialled, "read", flagsForAccess(agent, "read")) : undefined;
  }
  if (dial === "force") {
    return value ? setAccess(dialled, "write", {}) : void (dialled.flags["no-force"] = true);
  }
  const text = value as string;
  if (dial === "timeout") {
    parseDuration(text, "value");
    dialled.flags.timeout = text;
  } else if (dial === "sandbox" && agent.sandboxDial) {
    checkFlagValue("value", { allowed: Object.keys(agent.sandboxDial), help: "" }, text);
    setAccess(dialled, agent.sandboxDial[text], flagsForAccess(agent, agent.sandboxDial[text]));
  } else {
    const name = flagBehind(agent, dial)!;
    const { access } = agent.flags[name];
    checkFlagValue("value", agent.flags[name], text);
    if (typeof access === "object") setAccess(dialled, access[text] ?? "write", { [name]: text });
    else dialled.flags[name] = text;
  }
}
