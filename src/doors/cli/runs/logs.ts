import { events, get, rawLog, type RunEvent } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { isStdoutClosed, print } from "../../../system/stdio.ts";
import { oneLine, printable } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { workerName } from "../output/describe.ts";
import { wrapped } from "../output/wrap.ts";

export const flags = {
  follow: { short: "-f", help: "Go on until the run ends." },
  raw: { help: "Print the CLI's events as it wrote them." },
} satisfies FlagTable;

export const help: Help = {
  usage: "RUN [OPTIONS]",
  about: "Shows what a worker said and did, and then how its run stands.",
  example: "delegate logs last -f",
};

/** An event in words; undefined for one that shows nothing of the work. */
function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case "turn":
      return `-- turn ${event.number}: ${workerName(event)}`;
    case "message":
    case "notice":
      return event.text;
    case "tool_start":
      return `> ${event.name}${event.detail ? ` ${event.detail}` : ""}`;
    case "tool_end":
      return event.error && `! ${event.error}`;
    case "retry":
      return `retrying: ${event.cause.message}`;
    case "failure":
      return event.failure ? `error: ${event.failure.message}` : undefined;
    case "output":
      return event.stream === "stderr" ? `stderr: ${event.text}` : oneLine(event.text, 2000);
    case "long_line":
      return `(a line of ${event.bytes} bytes; see --raw)`;
  }
}

async function printRaw(
  id: string,
  { flags: { json, follow }, invocation }: Call<typeof flags>,
): Promise<string[]> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const bytes of rawLog(id, { ...invocation, follow })) {
    if (json) text += decoder.decode(bytes, { stream: true });
    else print(Deno.stdout.isTerminal() ? printable(decoder.decode(bytes, { stream: true })) : bytes);
    if (isStdoutClosed()) break;
  }
  return text.split("\n").filter(Boolean);
}

async function printEvents(
  id: string,
  { flags: { json, follow }, invocation }: Call<typeof flags>,
): Promise<string[]> {
  const lines: string[] = [];
  let previous: string | undefined;
  const emit = (line: string | undefined): void => {
    // A CLI's result often repeats its last message.
    if (!line || (line === previous && !line.startsWith("> "))) return;
    previous = line;
    if (json) lines.push(line);
    else print(`${wrapped(printable(line))}\n`);
  };
  for await (const event of events(id, { ...invocation, follow })) {
    emit(describe(event));
    if (isStdoutClosed()) break;
  }
  const { status, summary, error } = await get(id, invocation);
  const reason = error?.message ?? summary;
  emit(`-- ${status}${reason && `: ${reason}`}`);
  return lines;
}

/** `delegate logs`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { id } = await get(atMost(1, call.words)[0], call.invocation);
  return { value: { id, lines: await (call.flags.raw ? printRaw : printEvents)(id, call) }, text: "" };
}
