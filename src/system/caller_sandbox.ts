// The sandbox of an agent that calls us from its shell.
import { isInCodexSandbox } from "./codex_sandbox.ts";
import type { Env } from "./context.ts";

/** Both agents start MCP servers outside their sandbox. */
const USE_MCP =
  "use Delegate's MCP tools, which `delegate install --mcp` registers from the user's own shell";

/** The sandbox that we seem to run in, and how to get a run out of it. */
export function callerSandbox(env: Env): { name: string; fix: string } | undefined {
  if (isInCodexSandbox(env)) {
    return { name: "Codex's sandbox", fix: `run this with escalated permissions, or ${USE_MCP}` };
  }
  return env.SANDBOX_RUNTIME
    ? { name: "Claude Code's sandbox", fix: `run this with the sandbox disabled, or ${USE_MCP}` }
    : undefined;
}

/** What to say of a failure that such a sandbox could have caused. */
export function callerSandboxAdvice(env: Env): string | undefined {
  const sandbox = callerSandbox(env);
  return sandbox && `The likely cause is ${sandbox.name}, in which this ran: ${sandbox.fix}.`;
}
