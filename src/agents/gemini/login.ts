// Where Gemini CLI keeps its login.
import type { Context } from "../../system/context.ts";
import { dirname, join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import { homePath } from "../shared/footprint.ts";
import { projectDirs } from "../shared/project_dirs.ts";

/** What a project's `.env` may set. */
export const LOGIN = /^(GEMINI_API_KEY|GOOGLE_(API_KEY|CLOUD_PROJECT|CLOUD_LOCATION|GENAI_USE_VERTEXAI))$/;

/** The folder of its own files. */
export function geminiHome(context: Context): string {
  return join(homePath(context, ".", "GEMINI_CLI_HOME"), ".gemini");
}

/** The variables of its own that it would take from the nearest `.env`, which a sandbox masks or hides. */
export function savedLogin(context: Context): Record<string, string> {
  const first = (dirs: string[]): string | undefined =>
    dirs.flatMap((dir) => [join(dir, ".gemini", ".env"), join(dir, ".env")]).map(tryReadText).find((text) =>
      text?.trim()
    );
  const projects = first(projectDirs(context));
  const text = projects ?? first([dirname(geminiHome(context))]) ?? "";
  const settings = Array.from(
    text.matchAll(/^[ \t]*(?:export +)?((?:GEMINI|GOOGLE)_\w+)[ \t]*=[ \t]*["']?([^\s"'#]+)/gm),
    ([, name, value]) => [name, value],
  );
  return Object.fromEntries(
    settings.filter(([name]) => context.env[name] === undefined && (!projects || LOGIN.test(name))),
  );
}
