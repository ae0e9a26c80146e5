import { runEnded } from "../../../store/live.ts";
import { readRecord } from "../../../store/read.ts";
import type { RunRecord } from "../../../store/record.ts";
import { attempt, UserError } from "../../../system/errors.ts";
import { readRange } from "../../../system/files.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { join } from "../../../system/path.ts";
import { isStdoutClosed, print } from "../../../system/stdio.ts";
import { decode, printable } from "../../../system/text.ts";
import { atMost, findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { logReader } from "../../../runs/events.ts";
import { wrapped } from "../output/wrap.ts";

const STDERR_BYTES = 8192;

export const flags: FlagTable = {
  follow: { short: "-f", help: "Go on until the run ends." },
  raw: { help: "Print the CLI's events as it wrote them." },
};

export const help: Help = {
  usage: "RUN [OPTIONS]",
  about: "Shows what a worker said and did, and then how its run stands.",
  example: "delegate logs last -f",
};

function stderrLines(dir: string): string[] {
  using file = attempt(() => Deno.openSync(join(dir, "stderr.txt")));
  const size = file?.statSync().size ?? 0;
  const text = file ? decode(readRange(file, Math.max(0, size - STDERR_BYTES), size)) : "";
  return text.split("\n").filter((line) => line.trim()).map((line) => `stderr: ${line}`);
}

function ending({ status, summary, error }: RunRecord): string[] {
  const reason = error?.message ?? summary;
  return [`-- ${status}${reason && `: ${reason}`}`];
}

/** `delegate logs`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const { id, dir, record: found } = await findRun(atMost(1, words)[0]);
  const path = join(dir, "events.jsonl");
  using file = attempt(() => Deno.openSync(path));
  if (!file) {
    throw new UserError(`run ${id} has no logs: they were cleaned away, or it ran no worker of its own`, 1);
  }
  let record = found;
  const lines: string[] = [];
  const emit = (more: string[]): void =>
    flags.json
      ? more.forEach((line) => lines.push(line))
      : print(more.map((line) => `${wrapped(printable(line))}\n`).join(""));
  const read = logReader(() => record);
  const rawText = new TextDecoder();
  const buffer = new Uint8Array(65536);
  const drain = (): void => {
    record = readRecord(dir) ?? record;
    for (let count; !isStdoutClosed() && (count = file.readSync(buffer));) {
      const bytes = buffer.subarray(0, count);
      if (!flags.raw) emit(read(bytes));
      else if (flags.json) lines.push(rawText.decode(bytes, { stream: true }));
      else print(Deno.stdout.isTerminal() ? printable(rawText.decode(bytes, { stream: true })) : bytes);
    }
  };
  if (flags.follow && record.status === "running") {
    const changes = Deno.watchFs(path);
    runEnded(dir).then(() => changes.close());
    drain();
    for await (const _ of changes) {
      drain();
      if (isStdoutClosed()) break;
    }
  }
  drain();
  if (!flags.raw) emit([...read(), ...stderrLines(dir), ...ending(record)]);
  return { value: { id, lines: flags.raw ? lines.join("").split("\n").filter(Boolean) : lines }, text: "" };
}
