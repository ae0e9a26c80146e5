import { agents } from "../agents/table.ts";
import type { Agent, WorkerEvent } from "../agents/types.ts";
import { emptyTranscript } from "../engine/open_run.ts";
import { parseLine } from "../engine/stream/parse_line.ts";
import type { RunRecord } from "../store/record.ts";
import { attempt } from "../system/errors.ts";
import { decode, oneLine } from "../system/text.ts";
import { workerName } from "../doors/cli/output/describe.ts";

/** A longer line is shown by its size, so that memory stays bounded. */
const MAX_LINE = 8 * 1024 ** 2;

/** What an agent's reader makes of one event, for a CLI that has no `describe`. */
function byReading(agent: Agent, event: WorkerEvent, { cwd, access }: RunRecord): string[] {
  const seen = emptyTranscript();
  agent.read(event, seen, { cwd, access });
  return [
    seen.activity && `> ${seen.activity}`,
    seen.message,
    seen.failure && `error: ${seen.failure.message}`,
  ].filter((line) => line) as string[];
}

/** Turns a run's raw output, fed in any pieces, into lines for people. Feeding nothing ends the last line. */
export function logReader(currentRecord: () => RunRecord): (bytes?: Uint8Array) => string[] {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let position = 0;
  let turn = 0;
  const endLine = (): string[] => {
    const { attempts } = currentRecord();
    const before = turn;
    turn = Math.max(0, attempts.findLastIndex(({ logStart }) => logStart <= position));
    return [
      ...turn > before ? [`-- turn ${turn + 1}: ${workerName(attempts[turn])}`] : [],
      ...describeLine(),
    ];
  };
  const describeLine = (): string[] => {
    const [line, length, record] = [new Uint8Array(size > MAX_LINE ? 0 : size), size, currentRecord()];
    pieces.reduce((at, piece) => (line.set(piece, at), at + piece.length), 0);
    const agent = agents[record.attempts[turn]?.agent ?? record.agent];
    [pieces, size, position] = [[], 0, position + length];
    if (length > MAX_LINE) return [`(a line of ${length} bytes; see --raw)`];
    const text = decode(line);
    const events = parseLine(text);
    if (!events.length) return text.trim() ? [oneLine(text, 2000)] : [];
    return events.flatMap((event) =>
      attempt(() => agent.describe?.(event) ?? byReading(agent, event, record)) ?? []
    );
  };
  return (bytes) => {
    if (!bytes) return endLine();
    const lines: string[] = [];
    for (let start = 0, end; start < bytes.length; start = end) {
      end = bytes.indexOf(10, start) + 1 || bytes.length;
      size += end - start;
      if (size > MAX_LINE) pieces = [];
      else pieces.push(bytes.slice(start, end));
      if (bytes[end - 1] === 10) lines.push(...endLine());
    }
    return lines;
  };
}
