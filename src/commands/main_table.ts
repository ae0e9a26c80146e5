import type { Command } from "./main_command.ts";

/**
 * Every command: its line in `delegate --help`, and its module, which is imported only when it runs.
 * A name may be two words, as in "pane spawn".
 */
export const commands: Record<string, [summary: string, load: () => Promise<Command>]> = {
  doctor: ["Check the CLIs, logins and skills, and say what to fix", () => import("./doctor.ts")],
  env: ["Say what kind of checkout this is, and how to finish", () => import("./env.ts")],
  install: ["Write the skills into a repository or your home", () => import("./install.ts")],
  uninstall: ["Remove what install wrote", () => import("./uninstall.ts")],
};
