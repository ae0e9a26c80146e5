import { PAYLOAD_FILE } from "../install/payload.ts";
import { join } from "../system/path.ts";
import { entryNames } from "./bundle.ts";
import { deno } from "./checkout.ts";

/** The platforms that `deno compile` builds for. */
export const targets: string[] = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

/** Compiles each entry's bundle in `out`/lib to `out`/<name>, replacing what stands there by rename. */
export async function compileEntries(out: string, target?: string): Promise<void> {
  const ending = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  for (const name of entryNames()) {
    const draft = join(out, "lib", name + ending);
    await deno([
      "compile",
      ...["-A", "--no-check", "--no-config", "--no-lock", "--no-npm"],
      // The cache would go into the shared temporary directory, where another user could replace it.
      "--no-code-cache",
      ...target ? ["--target", target] : [],
      ...name === "delegate" ? ["--include", join(out, "lib", PAYLOAD_FILE)] : [],
      ...["--output", draft, join(out, "lib", `${name}.mjs`)],
    ]);
    Deno.renameSync(draft, join(out, name + ending));
  }
}
