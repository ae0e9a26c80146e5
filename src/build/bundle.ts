import { launcherText } from "../install/launcher.ts";
import { type Payload, PAYLOAD_FILE } from "../install/payload.ts";
import { scripts } from "../install/scripts.ts";
import { listNames, remove } from "../system/files.ts";
import { join } from "../system/path.ts";
import { checkout, deno, readSkillFiles } from "./checkout.ts";

/** The entrypoints in src/bin, by name. */
export function entryNames(): string[] {
  return listNames(join(checkout, "src/bin")).filter((name) => /(?<!_test)\.ts$/.test(name))
    .map((name) => name.slice(0, -3)).sort();
}

/**
 * Writes one minified bundle per entry, and the payload, into `out`/lib. A bundle is a single file, so a
 * running program never comes back for a part that an upgrade has replaced.
 */
export async function writeBundles(out: string): Promise<void> {
  const lib = join(out, "lib");
  Deno.mkdirSync(lib, { recursive: true });
  const bundle = (name: string): Promise<void> =>
    // The browser platform picks the libraries' lean builds, which use no Node global.
    deno([
      "bundle",
      "--minify",
      "--platform=browser",
      "--external=node:*",
      "-o",
      join(lib, `${name}.mjs`),
      `src/bin/${name}.ts`,
    ]);
  // The first bundle on a machine unpacks esbuild, which fails when several do so at once.
  const [first, ...others] = entryNames();
  await bundle(first);
  await Promise.all(others.map(bundle));
  const payload: Payload = { skills: {}, bundles: {} };
  for (const name of entryNames()) {
    payload.bundles[`${name}.mjs`] = Deno.readTextFileSync(join(lib, `${name}.mjs`));
  }
  for (const [path, text] of readSkillFiles()) {
    const [skill, ...rest] = path.split("/");
    (payload.skills[skill] ??= {})[rest.join("/")] = text;
  }
  Deno.writeTextFileSync(join(lib, PAYLOAD_FILE), JSON.stringify(payload));
}

/** Writes a launcher into `out` for every entry and script name, to run on the first of `denos` that exists. */
export function writeLaunchers(out: string, denos: string[] = [Deno.execPath()]): void {
  for (const name of new Set([...entryNames(), ...Object.keys(scripts)])) {
    const text = launcherText(`lib/${scripts[name]?.entry ?? name}.mjs`, denos);
    remove(join(out, name));
    Deno.writeTextFileSync(join(out, name), text, { mode: 0o755 });
  }
}
