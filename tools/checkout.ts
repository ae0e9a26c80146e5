import { listNames, stat } from "../src/system/files.ts";
import { join } from "../src/system/path.ts";
import { selfDir } from "../src/system/self.ts";
import { decode } from "../src/system/text.ts";

/** The repository's top folder. */
export const checkout: string = selfDir();

/** Runs the current Deno in the checkout. A failure throws what it printed. */
export async function deno(args: string[]): Promise<void> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    cwd: checkout,
    env: { NO_COLOR: "1" },
  }).output();
  if (!success) throw new Error(`deno ${args[0]} failed:\n${decode(stderr).trim()}`);
}

/** The files below a folder, as sorted relative paths with forward slashes. */
function filesBelow(dir: string): string[] {
  return listNames(dir).sort().flatMap((name) =>
    stat(join(dir, name))?.isDirectory ? filesBelow(join(dir, name)).map((path) => `${name}/${path}`) : [name]
  );
}

/** The skills' files as they stand in skills/, by their paths below it. */
export function readSkillFiles(): Map<string, string> {
  const dir = join(checkout, "skills");
  const paths = filesBelow(dir).filter((path) => /^[a-z0-9-]+\//.test(path));
  return new Map(paths.map((path) => [path, Deno.readTextFileSync(join(dir, path))]));
}
