// What `install` and `uninstall` share.
import type { InstallReport, Registration } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printable } from "../../../system/text.ts";

/** The flags that say where they work. */
export const siteFlags = {
  dir: { value: "REPO", help: "The repository (default: the one you are in)" },
  global: { help: "Your home directory, for every repository" },
} satisfies FlagTable;

/** What was done to the callers' config files. */
export function describeRegistration({ changed, warnings }: Registration): string {
  return printable(
    [...changed.map((path) => `Changed ${path}\n`), ...warnings.map((text) => `warning: ${text}\n`)].join(""),
  );
}

/** A headline, then what the user should know about their own files. */
export function describeReport(headline: string, { kept, backup }: InstallReport, advice: string): string {
  const lines = [headline, ...kept.map((path) => `Kept ${path}: it was edited; ${advice}`)];
  if (backup) lines.push(`The replaced files are in ${backup}`);
  return printable(`${lines.join("\n")}\n`);
}
