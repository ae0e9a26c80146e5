import type { Agent } from "../agents/types.ts";
import { taskType } from "../config/task_types.ts";
import type { ResolvedRequest } from "../store/request.ts";

const READING = "Change nothing. Cite file:line for each finding.";

/** A worker's whole prompt. Every word of ours is paid for in each of its requests. */
export function workerPrompt(request: ResolvedRequest, agent: Agent, notes: string[] = []): string {
  const { task, access, chain, type = taskType("task") } = request;
  // A follow-up's session has been told all this already.
  if (request.plain || request.follows || request.review) return task;
  const checks = request.verify?.map((command) => `$ ${command}`) ?? [];
  const form = agent.capabilities.schema
    ? "Return status and report_markdown."
    : "Your last message is the report. Start it with three lines: ---, status: STATUS, ---.";
  return [
    `You are a delegated ${type.name} worker.${
      chain ? ` Chain: ${JSON.stringify(chain)}; never delegate to a type in it.` : ""
    }`,
    access === "read" && type.access !== "read" ? READING : type.instructions,
    "Follow AGENTS.md or CLAUDE.md. Never commit or push. Put a time limit on long commands.",
    ...notes,
    ...checks.length ? ["These checks will judge your work:", ...checks] : [],
    `${form} Status is completed, partial, failed, or needs_input with your question.`,
    `Report briefly under these # headings, omitting empty ones: Summary (5 lines at most), ${
      type.headings.join(", ")
    }.`,
    "",
    "<request>",
    task.trimEnd(),
    "</request>\n",
  ].join("\n");
}
