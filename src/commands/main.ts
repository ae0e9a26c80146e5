import { version } from "../install/versions.ts";
import { UserError } from "../system/errors.ts";
import type { Invocation } from "../system/invocation.ts";
import { quote } from "../system/text.ts";
import { answer, callCommand, type Reply } from "./main_command.ts";
import { commands } from "./main_table.ts";

function overview(): Reply {
  const lines = Object.entries(commands).map(([name, [summary]]) => `  ${name.padEnd(18)}${summary}\n`);
  const text = `Usage: delegate COMMAND [OPTIONS]

Hands a task to a coding-agent CLI, runs it safely, and says what it changed.

Commands:
${lines.join("")}
Every command takes --json and --help. --version prints the version.

Example:
  delegate install --all
`;
  return { value: { help: text }, text };
}

async function dispatch(invocation: Invocation): Promise<Reply> {
  const { args } = invocation;
  const [first = "--help", ...rest] = args;
  if (first === "--version" || first === "-V") return { value: { version }, text: `delegate ${version}\n` };
  if (first === "help") return dispatch({ ...invocation, args: [...rest, "--help"] });
  if (first === "--help" || first === "-h") return overview();
  const name = [`${first} ${rest[0]}`, first].find((name) => Object.hasOwn(commands, name));
  if (!name) {
    throw new UserError(`unknown command ${quote(first)}: use one of ${Object.keys(commands).join(", ")}`);
  }
  const [, load] = commands[name];
  return callCommand(name, await load(), { ...invocation, args: args.slice(name.split(" ").length) });
}

/** The `delegate` command. Returns its exit code. */
export function main(invocation: Invocation): Promise<number> {
  return answer(invocation.args, () => dispatch(invocation));
}
