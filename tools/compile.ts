import { PAYLOAD_FILE } from "../src/install/payload.ts";
import { remove } from "../src/system/files.ts";
import { join } from "../src/system/path.ts";
import { LEAN_V8, MCP_SDK_FILE } from "../src/system/self.ts";
import { bundle, entryNames, WHOLE } from "./bundle.ts";
import { deno } from "./checkout.ts";

/** The platforms that `deno compile` builds for. */
export const targets: string[] = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

/** What `delegate` loads by a path of its own making. */
const INCLUDED = [PAYLOAD_FILE, MCP_SDK_FILE];

/** Writes `delegate` into `dir` in parts: an executable has no code cache, and parses all that it loads. */
async function writeSplitWhole(dir: string, lib: string): Promise<void> {
  const files = await bundle(`src/bin/${WHOLE}.ts`, `${WHOLE}.mjs`, true);
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(join(dir, name), text);
  for (const name of INCLUDED) Deno.copyFileSync(join(lib, name), join(dir, name));
}

/** Compiles each entry's bundle in `out`/lib to `out`/<name>, replacing what stands there by rename. */
export async function compileEntries(out: string, target?: string): Promise<void> {
  const ending = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  const lib = join(out, "lib");
  const whole = Deno.makeTempDirSync({ dir: lib });
  try {
    await writeSplitWhole(whole, lib);
    for (const name of entryNames()) {
      const draft = join(lib, name + ending);
      await deno([
        "compile",
        ...["-A", "--no-check", "--no-config", "--no-lock", "--no-npm"],
        // The cache would go into the shared temporary directory, where another user could replace it.
        "--no-code-cache",
        `--v8-flags=${LEAN_V8}`,
        ...target ? ["--target", target] : [],
        ...name === WHOLE ? INCLUDED.flatMap((file) => ["--include", join(whole, file)]) : [],
        ...["--output", draft, join(name === WHOLE ? whole : lib, `${name}.mjs`)],
      ]);
      Deno.renameSync(draft, join(out, name + ending));
    }
  } finally {
    remove(whole);
  }
}
