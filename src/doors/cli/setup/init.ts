import { acceptDefaults, installedCallers, type Proposal, proposeDefaults, register } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import type { Invocation } from "../../../system/invocation.ts";
import { print, printError } from "../../../system/stdio.ts";
import { oneLine, printable } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { checkLines } from "../output/describe.ts";
import { describeRegistration } from "./site.ts";

export const flags = {
  yes: { short: "-y", help: "Write and trust the file without asking." },
} satisfies FlagTable;

export const help: Help = {
  usage: "[OPTIONS]",
  about: "Finds this project's checks, tries them in the sandbox, and writes them to\n" +
    ".delegate/config.json as its defaults. Where that file has defaults already,\nit shows what they grant and offers to trust them.",
  example: "delegate init",
};

function describe({ kinds, checks, warnings, defaults, lanes, types, path }: Proposal): string {
  const entries = (values: object, prefix = ""): string[] =>
    Object.entries(values).map(([key, value]) => `  ${prefix}${key}: ${JSON.stringify(value)}`);
  return `${
    printable([
      ...kinds.length ? [`Found: ${kinds.join(", ")}`] : [],
      ...checkLines(checks),
      ...warnings.map((text) => `warning: ${text}`),
      `${path}:`,
      ...entries(defaults),
      ...entries(lanes, "lane "),
      ...entries(types, "type "),
    ].join("\n"))
  }\n`;
}

/** Offers the MCP server, and Claude Code's rule for the skill. A `--yes` to the file is none to these. */
async function offerServer(canAsk: boolean, invocation: Invocation): Promise<string> {
  const callers = installedCallers(invocation);
  if (!callers.length) return "";
  if (!canAsk || !confirm(`Let ${callers.join(" and ")} call Delegate here with no further approval?`)) {
    return "To let your agents call Delegate with no approvals: delegate install --mcp\n";
  }
  return describeRegistration(await register({ mcp: true, allow: callers.includes("claude") }, invocation));
}

/** `delegate init`. It asks only in a terminal. */
export async function run({ words, flags: { yes, json }, invocation }: Call<typeof flags>): Promise<Reply> {
  atMost(0, words);
  const proposal = await proposeDefaults(invocation, {
    signal: listenForInterrupt(invocation.wrapperPid),
    onCommand: (command) => printError(`trying: ${oneLine(command)}\n`),
  });
  const { action, text: _text, ...shown } = proposal;
  if (!json) print(describe(proposal));
  const canAsk = !json && Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
  const question = action === "write" ? "Write and trust this?" : "Trust this?";
  const trusted = action === "none" || Boolean(yes || canAsk && confirm(question));
  if (trusted) await acceptDefaults(proposal, invocation);
  if (trusted && !json) print(await offerServer(canAsk && !yes, invocation));
  return {
    value: { ...shown, written: trusted && action === "write", trusted },
    text: trusted
      ? `${
        action === "write" ? "Written and trusted. Commit it for your team." : "Trusted."
      } Next: delegate run "…"\n`
      : `Nothing was ${action === "write" ? "written" : "trusted"}.${
        canAsk ? "" : " To accept this: delegate init --yes"
      }\n`,
  };
}
