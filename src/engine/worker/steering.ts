// Brings the messages of `steer` to one turn's worker.
import type { WorkerEvent } from "../../agents/events.ts";
import { failure } from "../../agents/failures.ts";
import type { Launch } from "../../agents/types.ts";
import { markRead, type Message, messagesOf } from "../../store/inbox.ts";
import type { WorkerRun } from "../run.ts";
import type { Session } from "./session.ts";

/** Whether a run has a message that no worker has got. */
export function hasUnread(dir: string): boolean {
  return messagesOf(dir).some(({ isRead }) => !isRead);
}

/** The messages of one turn: those in its brief, and those that come while it works. */
export class Steering {
  #inBrief: Message[];
  #passedOn: Set<string>;
  /** Whether the worker's stdin is still open. */
  takesInput = false;

  constructor(private run: WorkerRun) {
    const { job, outcome } = run;
    const all = job.steerable ? messagesOf(outcome.dir) : [];
    // A new session knows none of the earlier ones.
    this.#inBrief = all.filter(({ isRead }) => !isRead || !job.session);
    this.#passedOn = new Set(all.map(({ id }) => id));
  }

  /** What to add to the brief. */
  get addition(): string {
    return this.#inBrief.map(({ text }) => `\n\nThe caller adds:\n${text}`).join("");
  }

  /** Notes that the model has had the brief. */
  confirmBrief(): void {
    for (const { id } of this.#inBrief.splice(0)) markRead(this.run.outcome.dir, id);
  }

  /** Learns from an event whether a message has arrived, or no more can be sent. */
  take(event: WorkerEvent, session: Session): void {
    if (event.type === "tool_start") this.confirmBrief();
    if (event.type === "received" && this.#passedOn.has(event.id)) markRead(this.run.outcome.dir, event.id);
    if (event.type === "approval" && this.takesInput) session.send(event.refusal);
    if (event.type !== "idle") return;
    this.takesInput = false;
    session.endInput();
  }

  /** Sends new messages to a CLI that takes them, and stops any other, to be resumed with them. */
  passOn(session: Session, { message }: Launch): void {
    const { job, outcome: { dir, transcript } } = this.run;
    if (!job.steerable || session.isStopping || transcript.finished) return;
    for (const { id, text } of messagesOf(dir).filter(({ id }) => !this.#passedOn.has(id))) {
      if (!message || !this.takesInput) {
        return session.stop(failure("steered", "the worker was stopped for a message"));
      }
      this.#passedOn.add(id);
      session.send(message(text, id));
    }
  }
}
