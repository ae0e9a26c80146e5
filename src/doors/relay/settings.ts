// What a relay's flags ask for.
import {
  type Access,
  agreedAccess,
  isSecretVariable,
  type OptionValues,
  type RunSettings,
} from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import type { Flags } from "../../system/flags.ts";
import { resolve } from "../../system/path.ts";
import type { commonFlags } from "./flags.ts";
import { flagFor, type RelayProfile } from "./profile.ts";

function askedAccess(profile: RelayProfile, flags: Flags): Access | undefined {
  return agreedAccess(
    Object.entries(profile.flags).flatMap(([name, { access }]): [string, Access][] => {
      if (!access || !flags[name]) return [];
      return [
        typeof access === "string"
          ? [`--${name}`, access]
          : [`--${name} ${flags[name]}`, access[String(flags[name])]],
      ];
    }),
  );
}

function askedOptions(profile: RelayProfile, flags: Flags, cwd: string): OptionValues {
  const given = Object.entries(profile.flags).flatMap(([name, { option, isCallersPath }]) =>
    option && flags[name] ? [[option, isCallersPath ? resolve(cwd, String(flags[name])) : flags[name]]] : []
  );
  return { ...profile.options?.(flags), ...Object.fromEntries(given) };
}

/** The settings that the flags ask for. */
export function settingsFrom(
  profile: RelayProfile,
  flags: Flags<typeof commonFlags> & Flags,
  { cwd, env }: Context,
): RunSettings {
  const given = <T>(setting: keyof RunSettings, convert: (value: unknown) => T): T | undefined => {
    const name = flagFor(profile, setting);
    return name && flags[name] ? convert(flags[name]) : undefined;
  };
  const list = (value: unknown): string[] => [value].flat().map(String);
  const idle = given("keepEnv", list)?.find((name) => !isSecretVariable(name, env[name] ?? ""));
  if (idle && flagFor(profile, "cleanEnv") && !given("cleanEnv", Boolean)) {
    throw new DelegateError(`--keep-env requires --clean-env, as ${idle} is no secret`);
  }
  return {
    agent: profile.agent.key,
    cwd: flags.cd,
    lane: flags.lane,
    timeout: flags.timeout,
    access: askedAccess(profile, flags),
    keepAccess: profile.keepAccess,
    nativeModel: given("nativeModel", String),
    effort: given("effort", String),
    session: given("session", String),
    resumeLast: given("resumeLast", Boolean),
    maxTurns: given("maxTurns", Number),
    maxBudgetUsd: given("maxBudgetUsd", Number),
    allowNet: given("allowNet", list),
    allowWrite: given("allowWrite", list),
    allowRead: given("allowRead", list),
    cleanEnv: given("cleanEnv", Boolean),
    keepEnv: given("keepEnv", list),
    agentOptions: askedOptions(profile, flags, cwd),
    // A relay passes the brief on as it is, to a CLI that keeps its shell, and waits however silent that is.
    plain: true,
    defaults: "policy",
    openNetwork: true,
    stallTimeout: null,
  };
}
