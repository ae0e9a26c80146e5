import type { Program } from "../agents/types.ts";
import { markerOf } from "../engine/worker/environment.ts";
import { type Answer, ask } from "../process/ask.ts";
import { platform } from "../process/platform.ts";
import type { Containment } from "../process/types.ts";
import { type Context, definedIn, type Env, tempDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { randomName, remove } from "../system/files.ts";
import { join } from "../system/path.ts";

const HOME_VARIABLES = [
  "HOME",
  "USERPROFILE",
  "APPDATA",
  "LOCALAPPDATA",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
];

/** Asks programs short questions, each within a time limit, and leaves none of their processes or files. */
export interface Prober extends AsyncDisposable {
  /** The caller's. */
  context: Context;
  containment: Containment;
  /** Runs a program as the user would, with `env` on top. */
  ask(program: Program, args: string[], env?: Env): Promise<Answer>;
  /** Variables that send a CLI's writes to a throwaway directory: `own` alone, or `all` that name a home. */
  scratchHome(homeVariable?: string): { own: Env; all: Env };
}

/** When a question is given up: after `limitMs`, or on `signal`. */
export interface ProbeOptions {
  limitMs: number;
  signal?: AbortSignal;
}

/** A prober, with its throwaway directory. */
export function openProber({ limitMs, signal }: ProbeOptions, context: Context): Prober {
  const id = randomName(12);
  const marker = markerOf(id);
  const containment = platform.contain(marker);
  const home = join(tempDir(context.env), `delegate-doctor-${id}`);
  // In a read-only sandbox this cannot be made, and nothing else can be written either.
  bestEffort(() => Deno.mkdirSync(home, { mode: 0o700 }));
  return {
    context,
    containment,
    ask(program, args, env) {
      const spec = {
        path: program.path,
        args: [...program.args ?? [], ...args],
        cwd: program.startsOutside ? home : context.cwd,
        env: definedIn({ ...context.env, ...program.env, ...env, [marker]: "1" }),
      };
      return ask(containment, spec, limitMs, [signal]);
    },
    scratchHome(homeVariable) {
      const own = homeVariable ? { [homeVariable]: home } : {};
      return { own, all: { ...own, ...Object.fromEntries(HOME_VARIABLES.map((name) => [name, home])) } };
    },
    async [Symbol.asyncDispose]() {
      await containment.killStrays();
      containment[Symbol.dispose]();
      remove(home);
    },
  };
}

/** The version number in a program's answer. */
export function versionIn({ stdout, error }: Answer): string | null {
  return error ? null : /\d+(\.\d+)+[\w+-]{0,20}/.exec(stdout.slice(0, 1000))?.[0] ?? null;
}
