import { version } from "../../mod.ts";
import { DelegateError } from "../../system/errors.ts";
import type { Invocation } from "../../system/invocation.ts";
import { quote } from "../../system/text.ts";
import { answer, callCommand, type Reply } from "./command.ts";
import { commands, HEADINGS, listedCommands } from "./table.ts";

function mainCommands(): ReturnType<typeof listedCommands> {
  return listedCommands().filter(([name]) => !name.includes(" "));
}

async function unknownCommand(word: string): Promise<DelegateError> {
  const { closest, distance } = await import("fastest-levenshtein");
  const typed = word.slice(0, 40).toLowerCase();
  const nearest = closest(typed, mainCommands().map(([name]) => name));
  const advice = distance(typed, nearest) <= 2
    ? `did you mean ${nearest}?`
    : "`delegate --help` lists the commands";
  return new DelegateError(`unknown command ${quote(word)}: ${advice}`);
}

function overview(): Reply {
  const lines = mainCommands().map(([name, [summary]]) =>
    `${name in HEADINGS ? `\n${HEADINGS[name]}:\n` : ""}  ${name.padEnd(13)}${summary}\n`
  );
  const text = `Usage: delegate COMMAND [OPTIONS]

Hands a task to a coding-agent CLI, runs it safely, and says what it changed.
${lines.join("")}
Every command takes --json and --help. --version prints the version.

Example:
  delegate init && delegate run "fix the failing test"
`;
  return { value: { help: text }, text };
}

async function dispatch(invocation: Invocation): Promise<Reply> {
  const { args } = invocation;
  const [first = "--help", ...rest] = args;
  if (first === "--version" || first === "-V") return { value: { version }, text: `delegate ${version}\n` };
  if (first === "help") {
    return dispatch({
      ...invocation,
      args: [...rest.filter((arg) => arg !== "--json"), "--help"],
    });
  }
  if (first === "--help" || first === "-h") return overview();
  const name = [`${first} ${rest[0]}`, first].find((name) => Object.hasOwn(commands, name));
  if (!name) throw await unknownCommand(first);
  const [, load] = commands[name];
  return callCommand(name, await load(), { ...invocation, args: args.slice(name.split(" ").length) });
}

/** The `delegate` command. Returns its exit code. */
export function main(invocation: Invocation): Promise<number> {
  return answer(invocation.args, () => dispatch(invocation));
}
