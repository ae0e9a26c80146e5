import { markerOf } from "../engine/environment.ts";
import { type Containment, platform } from "../engine/process/platform.ts";
import { supervise } from "../engine/process/supervise.ts";
import { attempt, messageOf } from "../system/errors.ts";
import { randomName, remove, tempDir } from "../system/files.ts";
import { join } from "../system/path.ts";
import { decode } from "../system/text.ts";
import { after } from "../system/timers.ts";

const MAX_OUTPUT = 2_000_000;
const HOME_VARIABLES = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]
  .concat(["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => `XDG_${kind}_HOME`));

/** What a program said. `trouble` says in words how it failed. */
export interface Answer {
  stdout: string;
  stderr: string;
  trouble?: string;
  timedOut?: boolean;
}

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

async function ask(
  containment: Containment,
  { limitMs, signal }: Limits,
  spec: { path: string; args: string[]; env: Record<string, string>; cwd: string },
): Promise<Answer> {
  const answer: Answer = { stdout: "", stderr: "" };
  const collect = (name: "stdout" | "stderr") => (bytes: Uint8Array): void => {
    if (answer[name].length < MAX_OUTPUT) answer[name] += decode(bytes);
  };
  try {
    signal.throwIfAborted();
    const sinks = { stdout: collect("stdout"), stderr: collect("stderr") };
    const child = supervise(containment, { ...spec, ...sinks, sparesStrays: true });
    const stop = (): void => {
      answer.timedOut = true;
      child.stop(0);
    };
    const cancel = after(limitMs, stop);
    signal.addEventListener("abort", stop);
    const { code } = await child.ended.finally(cancel);
    if (answer.timedOut) return { ...answer, trouble: `gave no answer in ${limitMs / 1000} s` };
    return { ...answer, trouble: code ? `failed with exit code ${code}` : undefined };
  } catch (error) {
    return { ...answer, trouble: `could not start (${messageOf(error)})` };
  }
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
      ask(containment, limits, {
        path,
        args,
        cwd: outside ? home : Deno.cwd(),
        env: { ...Deno.env.toObject(), ...env, [marker]: "1" },
      }),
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
