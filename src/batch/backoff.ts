/** The pauses after the first, second and third rate limit in a row. The CLIs have retried by then too. */
const PAUSES_MS = [2000, 10_000, 30_000];

/** How one CLI's rate limits hold its tasks back. */
export class Backoff {
  #strikes = 0;
  #struckAt = 0;
  /** When the limit ends, if the CLI has told. */
  resetsAt?: string;
  /** No task starts before this time. */
  until = 0;

  /** While the limit may still hold, one task at a time finds out. */
  get isWary(): boolean {
    return this.#strikes > 0;
  }

  /** A limit that outlasts the longest pause is not waited for. */
  get hasGivenUp(): boolean {
    return this.#strikes > PAUSES_MS.length || this.until - this.#struckAt > Math.max(...PAUSES_MS);
  }

  /** Notes how a task ended. One that started before the last strike tells nothing new. */
  note(limited: boolean, startedAt: number, resetsAt?: string): void {
    if (startedAt < this.#struckAt && !resetsAt) return;
    this.#strikes = limited ? this.#strikes + 1 : 0;
    if (!limited) return;
    this.#struckAt = Date.now();
    this.resetsAt = resetsAt;
    this.until = Math.max(
      this.#struckAt + (PAUSES_MS[this.#strikes - 1] ?? 0),
      Date.parse(resetsAt ?? "") || 0,
    );
  }
}
