import { putFile } from "../src/install/disk.ts";
import { launcherText } from "../src/install/launcher.ts";
import { SCRIPT_HEADER } from "../src/install/markers.ts";
import { type Payload, PAYLOAD_FILE } from "../src/install/payload.ts";
import { scripts } from "../src/install/scripts.ts";
import { listNames, remove } from "../src/system/files.ts";
import { join } from "../src/system/path.ts";
import { MCP_SDK_FILE } from "../src/system/self.ts";
import { checkout, deno, readSkillFiles } from "./checkout.ts";

/** Files by name. Each comes after those that it loads. */
type Bundle = Record<string, string>;

/** The entry that can run everything. People commit its bundle, so that stays one file. */
export const WHOLE = "delegate";

function modulesIn(dir: string): string[] {
  return listNames(join(checkout, dir)).filter((name) => /(?<!_test)\.ts$/.test(name))
    .map((name) => name.slice(0, -3)).sort();
}

/** The entrypoints in src/bin, by name. */
export function entryNames(): string[] {
  return modulesIn("src/bin");
}

/**
 * Bundles `source` as `file`. With `split`, what it reaches only through `import()` goes into parts. That pays only
 * in an executable, which has no code cache: under Deno each part costs more than its code.
 */
export async function bundle(source: string, file: string, split: boolean): Promise<Bundle> {
  const dir = Deno.makeTempDirSync({ prefix: "delegate-bundle-" });
  try {
    await deno([
      // The browser platform picks the libraries' lean builds, which use no Node global.
      ...["bundle", "--minify", "--platform=browser", "--external=node:*"],
      ...split ? ["--code-splitting"] : [],
      ...["--outdir", dir, source],
    ]);
    const isPart = (name: string): boolean => /-[A-Z2-7]{8}\.js$/.test(name);
    const names = listNames(dir).sort();
    // What a `.js` file is depends on the package.json of whichever repository holds it.
    const read = (name: string): string =>
      `${SCRIPT_HEADER}\n${Deno.readTextFileSync(join(dir, name))}`.replace(
        /("\.\/[\w.-]+-[A-Z2-7]{8})\.js"/g,
        '$1.mjs"',
      );
    return Object.fromEntries([
      ...names.filter(isPart).map((name) => [name.replace(/js$/, "mjs"), read(name)]),
      [file, read(names.find((name) => !isPart(name))!)],
    ]);
  } finally {
    remove(dir);
  }
}

/** Writes every bundle, and the payload, into `out`/lib. */
export async function writeBundles(out: string): Promise<void> {
  // The first bundle on a machine unpacks esbuild, which fails when several do so at once.
  const whole = await bundle(`src/bin/${WHOLE}.ts`, `${WHOLE}.mjs`, false);
  const others = await Promise.all([
    bundle("src/doors/mcp/sdk.ts", MCP_SDK_FILE, false),
    ...entryNames().filter((name) => name !== WHOLE)
      .map((name) => bundle(`src/bin/${name}.ts`, `${name}.mjs`, false)),
  ]);
  const payload: Payload = { skills: {}, bundles: Object.assign(whole, ...others) };
  for (const [path, text] of readSkillFiles()) {
    const [skill, ...rest] = path.split("/");
    (payload.skills[skill] ??= {})[rest.join("/")] = text;
  }
  const files: Bundle = { ...payload.bundles, [PAYLOAD_FILE]: JSON.stringify(payload) };
  const lib = join(out, "lib");
  Deno.mkdirSync(lib, { recursive: true });
  for (const [name, text] of Object.entries(files)) putFile(join(lib, name), { text });
  for (const name of listNames(lib)) if (name.endsWith(".mjs") && !(name in files)) remove(join(lib, name));
}

/** Writes a launcher into `out` for every entry and script name, to run on the first of `denos` that exists. */
export function writeLaunchers(out: string, denos: string[] = [Deno.execPath()]): void {
  for (const name of new Set([...entryNames(), ...Object.keys(scripts)])) {
    const text = launcherText(`lib/${scripts[name]?.entry ?? name}.mjs`, denos);
    putFile(join(out, name), { text, executable: true });
  }
}
