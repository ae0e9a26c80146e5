import type { Agent } from "../agents/types.ts";
import type { TaskType } from "../config/task_types.ts";

/** What a worker is told besides its request. */
export interface Briefing {
  agent: Agent;
  type: TaskType;
  /** The task types from the first delegation down to this one. */
  chain?: string[];
  /** Lines that point to files, or that hold for this run alone. */
  notes?: string[];
}

/** A worker's whole prompt. Every word of ours is paid for in each of its requests. */
export function workerPrompt(request: string, { agent, type, chain, notes = [] }: Briefing): string {
  const form = agent.takesSchema
    ? "Return status and report_markdown."
    : "Your last message is the report. Start it with three lines: ---, status: STATUS, ---.";
  return [
    `You are a delegated ${type.name} worker.${
      chain ? ` Chain: ${JSON.stringify(chain)}; never delegate to a type in it.` : ""
    }`,
    type.instructions,
    "Follow AGENTS.md or CLAUDE.md. Never commit or push. Put a time limit on long commands.",
    ...notes,
    `${form} Status is completed, partial, failed, or needs_input with your question.`,
    `Report briefly under these # headings, omitting empty ones: Summary (5 lines at most), ${
      type.headings.join(", ")
    }.`,
    "",
    "<request>",
    request.trimEnd(),
    "</request>\n",
  ].join("\n");
}
