// The lines of a failed check's output that name and explain the failure, wherever they stand.
import { encode } from "../../system/text.ts";

/** A line that names a failure, as test runners, compilers and linters write it. */
const NAMES_FAILURE = new RegExp(
  [
    /^\s*(not ok\b|[✖✗✘✕×●] |FAIL(ED)?\b|--- FAIL|ERROR\b|\d+\) \S|panic:|Traceback )/,
    /^(-{4} .+ stdout -{4}|_{3,} .+ _{3,})$/,
    /^(error(\[\w+\])?|fatal( error)?):|: (fatal )?error\b| - error \w+:|^\s*\d+:\d+\s+error\b/,
    /\.\.\. (FAIL|FAILED|ERROR)\b|::\S+ (FAILED|ERROR)\b|panicked at|^\S+\.go:\d+:\d+: |^\w*(Error|Exception)\b/,
  ].map(({ source }) => source).join("|"),
);
const SUMS_UP = /\b[1-9]\d* (failed|failing|errors?|problems?)\b|^(ℹ|#) fail [1-9]|^FAILED \(/;
/** Near such a line, these say why. */
const EXPLAINS =
  /Error\b|error:|^E\s|^\s*[-+>→]\s?\S|expect|receiv|actual|assert|left:|right:|\bwant\b|\bgot\b|!==?|-->|\w\.\w+:\d+/i;
const PASSES = /^\s*([✓✔√] |ok \d|PASS\b|--- PASS|=== RUN|# Subtest)|\.\.\. ok\b| PASSED\b/;
const NOISE =
  /^\W*$|node_modules|node:internal|\/rustc\/|^\s*\d+: \S*::|^\s*\d+:\d+\s+warning\b|^\s*● Console|^(stack backtrace|note: )|^\s*(duration_ms|type|failureType):/;
const ENDS_FAILURE = /^-+ Captured|^[-|]{10,}$/;
const ESCAPE_CODE = /\x1b\[[\d;?]*[A-Za-z]/g;

const MAX_LINE = 200;
/** How many lines after a failure's name may explain it, and how many of those are taken. */
const [REACH, MAX_REASONS] = [40, 8];
/** The failures that are explained. The others are only named. */
const EXPLAINED = 3;
const TAIL_LINES = 10;
/** Bounds the memory for an output of any length. */
const MAX_CANDIDATES = 2000;

/** What is kept first when there is no room for all. */
const RANKS = { firstName: 0, summary: 1, reason: 2, name: 3, context: 4, tail: 5 };

interface Candidate {
  at: number;
  text: string;
  rank: number;
}

/** Takes in an output line by line, and picks from it. */
export class Excerpt {
  #candidates: Candidate[] = [];
  #recent: Candidate[] = [];
  #seen = new Set<string>();
  #count = 0;
  #failures = 0;
  /** The lines that the last failure may still claim, and how many of them as reasons. */
  #reach = 0;
  #reasons = 0;

  #keep(line: Candidate, rank: number): void {
    const isRepeat = this.#seen.has(line.text.trim());
    if (isRepeat || this.#candidates.length >= MAX_CANDIDATES && rank !== RANKS.summary) return;
    if (this.#candidates.length >= MAX_CANDIDATES) this.#candidates.pop();
    else this.#seen.add(line.text.trim());
    this.#candidates.push({ ...line, rank });
  }

  /** Some tools put a failure's file or its reason above its name. */
  #keepLead(text: string, rank: number): void {
    const lead = /^\s*\d+:\d+\s/.test(text)
      ? this.#recent.findLast((line) => /^\S/.test(line.text))
      : this.#recent.at(-1);
    if (lead && /^\s*\d+:\d+\s/.test(text)) this.#keep(lead, rank);
    else if (lead && text.includes("--- FAIL") && /\.go:\d+/.test(lead.text)) this.#keep(lead, rank);
  }

  add(written: string): void {
    const text = written.slice(0, 4 * MAX_LINE).replace(ESCAPE_CODE, "").trimEnd().split("\r").at(-1)!.slice(
      0,
      MAX_LINE,
    );
    const line = { at: this.#count++, text: text.toWellFormed(), rank: RANKS.tail };
    if (!text) return void this.#count--;
    if (PASSES.test(text) || ENDS_FAILURE.test(text)) this.#reach = 0;
    else if (NOISE.test(text) && !/not found|Cannot find/.test(text)) this.#reach--;
    else if (NAMES_FAILURE.test(text)) {
      this.#failures += Number(!this.#seen.has(text.trim()));
      const rank = SUMS_UP.test(text)
        ? RANKS.summary
        : this.#failures <= 2 * EXPLAINED
        ? RANKS.firstName
        : RANKS.name;
      this.#keepLead(text, rank);
      this.#keep(line, rank);
      // A linter's line is whole in itself.
      [this.#reach, this.#reasons] = [/^\s*\d+:\d+\s/.test(text) ? 0 : REACH, MAX_REASONS];
    } else if (SUMS_UP.test(text)) this.#keep(line, RANKS.summary);
    else if (this.#reach-- > 0) {
      const isReason = EXPLAINS.test(text) && this.#reasons-- > 0;
      if (isReason) this.#keep(line, this.#failures <= 2 * EXPLAINED ? RANKS.reason : RANKS.context);
      else if (this.#reach >= REACH - 3) this.#keep(line, RANKS.context);
    }
    this.#recent.push(line);
    if (this.#recent.length > 2 * REACH) this.#recent.splice(0, REACH);
  }

  /** The best lines that fit in so many bytes, in their order. */
  lines(maxBytes: number): string[] {
    const tail = this.#recent.slice(-(this.#failures ? 2 : TAIL_LINES)).reverse();
    const chosen = new Map<number, string>();
    let room = maxBytes;
    for (const { at, text } of [...this.#candidates.toSorted((a, b) => a.rank - b.rank), ...tail]) {
      // Each line may get an indent and a line end.
      const size = encode(text).length + 3;
      if (chosen.has(at) || size > room) continue;
      chosen.set(at, text);
      room -= size;
    }
    return [...chosen].sort(([a], [b]) => a - b).map(([, text]) => text);
  }
}

/** The lines of a failed check's output that fit in so many bytes. */
export function excerptOf(output: string, maxBytes: number): string[] {
  const excerpt = new Excerpt();
  output.split("\n").forEach((line) => excerpt.add(line));
  return excerpt.lines(maxBytes);
}
