// A run's log, read again through its agents' readers.
import type { Reader, WorkerEvent } from "../agents/events.ts";
import { findAgent } from "../agents/load.ts";
import { readLine } from "../engine/stream/read_line.ts";
import { runFile } from "../store/files.ts";
import { runEnded } from "../store/live.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import { sideBySideIn } from "../store/record.ts";
import type { Context } from "../system/context.ts";
import { DelegateError, ifExists } from "../system/errors.ts";
import { readTail } from "../system/files.ts";
import { decode, joinBytes } from "../system/text.ts";
import { findRun } from "./find.ts";

/** A longer line is given by its size, so that memory stays bounded. */
const MAX_LINE = 8 * 1024 ** 2;
const STDERR_BYTES = 8192;

/** A worker's event, or one of the log's own. */
export type RunEvent =
  | WorkerEvent
  /** A further turn begins, counted from 1. */
  | { type: "turn"; number: number; agent: string; model: string | null }
  /** A line that holds no event. */
  | { type: "output"; stream: "stdout" | "stderr"; text: string }
  | { type: "long_line"; bytes: number };

/** Whether to go on until the run ends. */
export type LogOptions = Context & { follow?: boolean };

async function* chunksOf({ id, dir, record }: StoredRun, follow?: boolean): AsyncGenerator<Uint8Array> {
  const path = runFile(dir, "stdout");
  using file = ifExists(() => Deno.openSync(path));
  if (!file) {
    throw new DelegateError(
      `run ${id} has no logs: they were cleaned away, or it ran no worker of its own`,
      "unavailable",
    );
  }
  const drain = function* (): Generator<Uint8Array> {
    for (let buffer, count; (count = file.readSync(buffer = new Uint8Array(65536)));) {
      yield buffer.subarray(0, count);
    }
  };
  if (follow && record.status === "running") {
    const changes = Deno.watchFs(path);
    let isOpen = true;
    const close = (): void => void (isOpen && (isOpen = false, changes.close()));
    runEnded(dir).then(close);
    try {
      yield* drain();
      for await (
        const _ of { [Symbol.asyncIterator]: () => ({ next: () => changes[Symbol.asyncIterator]().next() }) }
      ) yield* drain();
    } finally {
      close();
    }
  }
  yield* drain();
}

/** The lines of a stream, each with where it starts. One that is too long has no text. */
async function* linesOf(
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ start: number; size: number; text?: string }> {
  let [pieces, start, size] = [[] as Uint8Array[], 0, 0];
  const take = (): { start: number; size: number; text?: string } => {
    const line = { start, size, text: size > MAX_LINE ? undefined : decode(joinBytes(pieces)) };
    [pieces, start, size] = [[], start + size, 0];
    return line;
  };
  for await (const chunk of chunks) {
    for (let from = 0, end; from < chunk.length; from = end) {
      end = chunk.indexOf(10, from) + 1 || chunk.length;
      size += end - from;
      if (size > MAX_LINE) pieces = [];
      else pieces.push(chunk.subarray(from, end));
      if (chunk[end - 1] === 10) yield take();
    }
  }
  if (size) yield take();
}

function* stderrTail(dir: string): Generator<RunEvent> {
  const lines = readTail(runFile(dir, "stderr"), STDERR_BYTES).text.split("\n");
  for (const text of lines.filter((line) => line.trim())) yield { type: "output", stream: "stderr", text };
}

/** A run's stdout, as its CLI wrote it. */
export async function* rawLog(ref: string, options: LogOptions): AsyncGenerator<Uint8Array> {
  yield* chunksOf(await findRun(ref, options), options.follow);
}

/** What a run's workers said and did, and then the end of their stderr. */
export async function* events(ref: string, options: LogOptions): AsyncGenerator<RunEvent> {
  const run = await findRun(ref, options);
  let { record } = run;
  for (const { runId, agent, status } of sideBySideIn(record) ?? []) {
    yield { type: "notice", text: `${status} ${agent}${runId ? `: delegate logs ${runId}` : ""}` };
  }
  let [turn, reader] = [-1, undefined as Reader | undefined];
  const chunks = async function* (): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunksOf(run, options.follow)) {
      if (record.status === "running") record = readRecord(run.dir) ?? record;
      yield chunk;
    }
  };
  for await (const { start, size, text } of linesOf(chunks())) {
    const at = Math.max(0, record.attempts.findLastIndex(({ logStart }) => logStart <= start));
    if (at !== turn && !record.tasks) {
      const { agent, model } = record.attempts[turn = at] ?? record;
      if (at) yield { type: "turn", number: at + 1, agent, model };
      reader = (await findAgent(agent, "agent")).reader({
        cwd: record.cwd,
        env: options.env,
        access: record.access,
      });
    }
    if (text === undefined) yield { type: "long_line", bytes: size };
    else {
      yield* (reader && readLine(reader, text)) ??
        (text.trim() ? [{ type: "output", stream: "stdout", text }] : []);
    }
  }
  yield* stderrTail(run.dir);
}
