import { describe } from "../../../doctor/describe.ts";
import { examine } from "../../../doctor/examine.ts";
import { parseDuration } from "../../../system/duration.ts";
import { attempt, UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { exitCodeFor, listenForInterrupt } from "../../../system/interrupt.ts";
import { quote } from "../../../system/text.ts";
import { siteOf } from "./site.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "[--timeout D] [--json]",
  about: "Checks the agent CLIs and their logins, the programs that Delegate needs, the\n" +
    "installed skills and Codex's settings, and gives the fix for each problem.\n" +
    "It changes nothing, and shows no secret. It exits 1 if it finds a problem.",
  example: "delegate doctor",
};

export const flags: FlagTable = {
  timeout: { value: "D", help: "How long each program may take to answer (default: 10s)" },
};

/** Examines this machine, the current repository and the home directory. */
export async function run({ words, flags, invocation }: Call): Promise<Reply> {
  if (words.length) throw new UserError(`doctor takes no arguments, and got ${quote(words[0])}: drop it`);
  const limitMs = parseDuration(flags.timeout as string | undefined ?? "10s", "--timeout");
  const [here, home] = [siteOf({}), attempt(() => siteOf({ global: true }))];
  const sites = [...here.root === home?.root ? [] : [here], ...home ? [home] : []];
  const signal = listenForInterrupt(invocation.wrapperPid);
  const diagnosis = await examine(sites, { limitMs, signal });
  if (signal.aborted) {
    throw new UserError(`doctor was stopped by ${signal.reason}`, exitCodeFor(signal.reason));
  }
  return { value: diagnosis, text: describe(diagnosis), exitCode: diagnosis.ok ? 0 : 1 };
}
