// A worker that is in no sandbox gets no shell.
import type { Launch, Settings } from "../types.ts";

/** Whether the worker of such a CLI is to write with file tools alone. */
export function hasFileToolsOnly({ access, isEnclosed }: Settings): boolean {
  return access === "write" && !isEnclosed;
}

/** Whether its CLI's own rules must limit its tools, as they always do for a reading worker. */
export function isConfined(settings: Settings): boolean {
  return settings.access === "read" || hasFileToolsOnly(settings);
}

/** The guarantee of a worker with file tools alone. `fix` would give it a shell. */
export function fileToolsOnly(
  title: string,
  fix: string = "only full access gives it a shell",
): Pick<Launch, "enforcedBy" | "warnings"> {
  return {
    enforcedBy: `${title} with file tools only`,
    warnings: [`The worker could run no command, having no sandbox: ${fix}.`],
  };
}
