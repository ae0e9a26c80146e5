// Which CLI a relay runs.
import { usualAgents } from "../../mod.ts";
import { DelegateError } from "../../system/errors.ts";
import type { Invocation } from "../../system/invocation.ts";
import { quote } from "../../system/text.ts";
import type { RelayProfile } from "./profile.ts";
import { claudeProfile } from "./profiles/claude.ts";
import { codexProfile } from "./profiles/codex.ts";

async function allProfiles(): Promise<Record<string, RelayProfile>> {
  return (await import("./profiles/table.ts")).relayProfiles;
}

/** The values of `--implementer`. */
export async function relayKeys(): Promise<string[]> {
  return Object.keys(await allProfiles());
}

/** The usual two are found without the whole table, which takes a tenth of a short run's time to load. */
async function findProfile(key: string): Promise<RelayProfile | undefined> {
  if (key === "claude") return claudeProfile(usualAgents.claude);
  if (key === "codex") return codexProfile(usualAgents.codex);
  const profiles = await allProfiles();
  return Object.hasOwn(profiles, key) ? profiles[key] : undefined;
}

/** The relay that `--implementer` names, or else the skill folder; undefined with neither. */
export async function chooseProfile({ args, script }: Invocation): Promise<RelayProfile | undefined> {
  const at = args.lastIndexOf("--implementer");
  if (at < 0) {
    const key = /([a-z]+)-delegate[\\/]+scripts[\\/]+[^\\/]+$/.exec(script)?.[1];
    return key ? await findProfile(key) : undefined;
  }
  if (at === args.length - 1) throw new DelegateError("--implementer requires a value");
  const profile = await findProfile(args[at + 1]);
  if (profile) return profile;
  throw new DelegateError(
    `unknown --implementer ${quote(args[at + 1])}: use one of ${(await relayKeys()).join(", ")}`,
  );
}
