import type { Access } from "../agents/types.ts";
import type { RunSettings } from "../store/request.ts";
import type { Context, Env } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { existingDirectory } from "../system/files.ts";
import { checkValue } from "../system/flags.ts";
import { delimiter } from "../system/path.ts";
import { quote } from "../system/text.ts";
import { VALUE_RULES } from "./rules.ts";

/** How a sandbox is widened. */
export type Allowances = Pick<RunSettings, "allowNet" | "allowWrite">;

/** The level that several flags ask for, each given as `[flag, level]`. They must agree. */
export function agreedAccess(asked: [string, Access][]): Access | undefined {
  const other = asked.find(([, level]) => level !== asked[0][1]);
  if (other) throw new DelegateError(`${asked[0][0]} and ${other[0]} are mutually exclusive: pass only one`);
  return asked[0]?.[1];
}

/** The level where none is asked for. DELEGATE_ACCESS replaces `write`, and never lets a reading task write. */
export function defaultAccess(usual: Access, env: Env): Access {
  const chosen = env.DELEGATE_ACCESS?.trim().toLowerCase() || usual;
  if (chosen !== "read" && chosen !== "write" && chosen !== "full") {
    throw new DelegateError(`invalid DELEGATE_ACCESS ${quote(chosen)}: it must be one of: read, write, full`);
  }
  return usual === "read" ? usual : chosen;
}

/** What was asked for, with what the environment and an earlier run add. A reading worker has nothing to widen. */
export function allowances(
  access: Access,
  asked: Allowances,
  { cwd, env }: Context,
  earlier: Allowances = {},
): Required<Allowances> {
  const { allowNet = [], allowWrite = [] } = asked;
  if (access === "read") {
    const flag = allowNet.length ? "--allow-net" : allowWrite.length && "--allow-write";
    if (flag) throw new DelegateError(`${flag} contradicts a read-only run: drop one of them`);
    return { allowNet, allowWrite };
  }
  const listed = (name: string, separator: string): string[] =>
    (env[name] ?? "").split(new RegExp(`[,${separator}]`)).map((item) => item.trim()).filter(Boolean);
  const hosts = (label: string, names: string[]): string[] =>
    names.map((name) => (checkValue(label, VALUE_RULES.allowNet, name), name));
  const directories = (label: string, paths: string[]): string[] =>
    paths.map((path) => Deno.realPathSync(existingDirectory(cwd, path, label)));
  return {
    allowNet: [
      ...new Set([
        ...earlier.allowNet ?? [],
        ...hosts("DELEGATE_ALLOW_NET", listed("DELEGATE_ALLOW_NET", "\\s")),
        ...hosts("--allow-net", allowNet),
      ]),
    ],
    allowWrite: [
      ...new Set([
        ...earlier.allowWrite ?? [],
        ...directories("DELEGATE_ALLOW_WRITE", listed("DELEGATE_ALLOW_WRITE", delimiter)),
        ...directories("--allow-write", allowWrite),
      ]),
    ],
  };
}
