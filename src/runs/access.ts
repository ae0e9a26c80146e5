import { allowFlags } from "../agents/shared/common.ts";
import type { Access, Settings } from "../agents/types.ts";
import { UserError } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { checkFlagValue, type FlagValues } from "../system/flags.ts";
import { delimiter, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";

/** The level that several flags ask for, each given as `[flag, level]`. They must agree. */
export function agreedAccess(asked: [string, Access][]): Access | undefined {
  const other = asked.find(([, level]) => level !== asked[0][1]);
  if (other) throw new UserError(`${asked[0][0]} and ${other[0]} are mutually exclusive: pass only one`);
  return asked[0]?.[1];
}

/** The level where no flag names one. DELEGATE_ACCESS replaces `write`, and never lets a reading task write. */
export function defaultAccess(usual: Access = "write"): Access {
  const chosen = Deno.env.get("DELEGATE_ACCESS")?.trim().toLowerCase() || usual;
  if (chosen !== "read" && chosen !== "write" && chosen !== "full") {
    throw new UserError(`invalid DELEGATE_ACCESS ${quote(chosen)}: it must be one of: read, write, full`);
  }
  return usual === "read" ? usual : chosen;
}

/** An existing directory as an absolute path; `label` names where the value came from. */
export function existingDirectory(path: string, label: string): string {
  if (stat(path)?.isDirectory) return resolve(path);
  throw new UserError(`${label} ${quote(path)} is not a directory: name one that exists`);
}

/** How the sandbox is widened, by flags and by the environment. Only a `write` worker has one to widen. */
export function allowances(
  access: Access,
  flags: FlagValues = {},
): Pick<Settings, "allowNet" | "allowWrite"> {
  const given = (name: string): string[] => (flags[name] ?? []) as string[];
  if (access === "read") {
    const flag = Object.keys(allowFlags).find((name) => given(name).length);
    if (flag) throw new UserError(`--${flag} contradicts a read-only run: drop one of them`);
    return {};
  }
  const listed = (name: string, separator: string): string[] =>
    (Deno.env.get(name) ?? "").split(new RegExp(`[,${separator}]`)).map((item) => item.trim()).filter(
      Boolean,
    );
  const hosts = listed("DELEGATE_ALLOW_NET", "\\s");
  for (const host of hosts) checkFlagValue("DELEGATE_ALLOW_NET", allowFlags["allow-net"], host);
  return {
    allowNet: [...hosts, ...given("allow-net")],
    allowWrite: [
      ...listed("DELEGATE_ALLOW_WRITE", delimiter).map((path) =>
        existingDirectory(path, "DELEGATE_ALLOW_WRITE")
      ),
      ...given("allow-write").map((path) => existingDirectory(path, "--allow-write")),
    ].map((path) => Deno.realPathSync(path)),
  };
}
