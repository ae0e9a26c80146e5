import { treeDirs } from "../agents/shared/project_dirs.ts";
import type { Access } from "../agents/types.ts";
import { registryHosts } from "../confine/registries.ts";
import type { Grants } from "../engine/types.ts";
import type { Context, Env } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { existingDirectory, stat } from "../system/files.ts";
import { checkValue } from "../system/flags.ts";
import { delimiter, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";
import { VALUE_RULES } from "../config/rules.ts";

/** Among hosts, this stands for the project's package registries. */
const REGISTRIES = "registries";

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

/**
 * What was asked for, with what the environment, an earlier run and config files add, for a worker in `workDir`. A reading worker
 * has no hosts and no directories. The registries are settled here, before a worker can edit the files that name them.
 */
export function allowances(
  access: Access,
  asked: Grants,
  { cwd, env }: Context,
  workDir: string,
  earlier: Grants = {},
  configured: Grants = {},
): Required<Grants> {
  const gather = (
    field: keyof Grants,
    flag: string,
    separator: string,
    take: (item: string, label: string) => string[],
  ): string[] => {
    if (access === "read" && (field === "allowNet" || field === "allowWrite")) {
      if (asked[field]?.length) {
        throw new DelegateError(`--${flag} contradicts a read-only run: drop one of them`);
      }
      return [];
    }
    const variable = `DELEGATE_${flag.toUpperCase().replace("-", "_")}`;
    const listed = (env[variable] ?? "").split(new RegExp(`[,${separator}]`)).map((item) => item.trim())
      .filter(Boolean);
    return [
      ...new Set([
        ...earlier[field] ?? [],
        ...configured[field]?.flatMap((item) => take(item, field)) ?? [],
        ...listed.flatMap((item) => take(item, variable)),
        ...asked[field]?.flatMap((item) => take(item, `--${flag}`)) ?? [],
      ]),
    ];
  };
  return {
    allowNet: gather("allowNet", "allow-net", "\\s", (host, label) => {
      checkValue(label, VALUE_RULES.allowNet, host);
      return host === REGISTRIES
        ? registryHosts([workDir, ...treeDirs({ cwd: workDir, env }).slice(1)], env)
        : [host];
    }),
    allowWrite: gather("allowWrite", "allow-write", delimiter, (path, label) => [
      Deno.realPathSync(existingDirectory(cwd, path, label)),
    ]),
    allowRead: gather("allowRead", "allow-read", delimiter, (path, label) => {
      if (stat(resolve(cwd, path))) return [Deno.realPathSync(resolve(cwd, path))];
      throw new DelegateError(`${label} ${quote(path)} does not exist: name a file or a directory`);
    }),
    keepEnv: gather("keepEnv", "keep-env", "\\s", (name, label) => {
      checkValue(label, VALUE_RULES.keepEnv, name);
      if (env[name] !== undefined || !asked.keepEnv?.includes(name)) return [name];
      throw new DelegateError(`--keep-env ${name} is not set: export it, or drop the flag`);
    }),
  };
}
