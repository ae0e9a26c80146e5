import { markerOf } from "../engine/worker/environment.ts";
import { type Answer, ask } from "../process/ask.ts";
import { platform } from "../process/platform.ts";
import { attempt } from "../system/errors.ts";
import { randomName, remove, tempDir } from "../system/files.ts";
import { join } from "../system/path.ts";

const HOME_VARIABLES = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]
  .concat(["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => `XDG_${kind}_HOME`));

/** Asks programs short questions, each within a time limit, and leaves none of their processes or files. */
export interface Prober extends AsyncDisposable {
  /** Runs a program as the user would, with `env` on top. `outside` starts it away from the project. */
  ask(path: string, args: string[], env?: Record<string, string>, outside?: boolean): Promise<Answer>;
  /** Variables that send a CLI's writes to a throwaway directory: `own` alone, or `all` that name a home. */
  elsewhere(homeVariable?: string): { own: Record<string, string>; all: Record<string, string> };
}

/** When a question is given up: after `limitMs`, or on `signal`. */
export interface Limits {
  limitMs: number;
  signal: AbortSignal;
}

/** A prober, with its throwaway directory. */
export function openProber(limits: Limits): Prober {
  const id = randomName(12);
  const marker = markerOf(id);
  const containment = platform.contain(marker);
  // In a read-only sandbox this cannot be made, and nothing else can be written either.
  const home = join(tempDir(), `delegate-doctor-${id}`);
  attempt(() => Deno.mkdirSync(home, { mode: 0o700 }));
  return {
    ask: (path, args, env, outside) =>
      ask(
        containment,
        {
          path,
          args,
          cwd: outside ? home : Deno.cwd(),
          env: { ...Deno.env.toObject(), ...env, [marker]: "1" },
        },
        limits.limitMs,
        [limits.signal],
      ),
    elsewhere(homeVariable) {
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
export function versionIn({ stdout, trouble }: Answer): string | null {
  return trouble ? null : /\d+(\.\d+)+[\w+-]{0,20}/.exec(stdout.slice(0, 1000))?.[0] ?? null;
}
