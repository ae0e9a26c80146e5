// `deno task build`: bundles every entry, then compiles it.
import { putFile } from "../src/install/disk.ts";
import { nodeLauncher } from "../src/install/shims.ts";
import { DelegateError, messageOf } from "../src/system/errors.ts";
import { describeFlags, type FlagTable, parseFlags } from "../src/system/flags.ts";
import { join, resolve } from "../src/system/path.ts";
import { print, printError } from "../src/system/stdio.ts";
import { entryNames, writeBundles, writeLaunchers } from "./bundle.ts";
import { checkout } from "./checkout.ts";
import { compileEntries, targets } from "./compile.ts";

const table = {
  target: { value: "T", allowed: targets, help: `Compile for one of: ${targets.join(", ")}` },
  out: { value: "DIR", help: "Write here instead of dist" },
  "no-compile": { help: "Write launchers that run the bundles on this Deno" },
  npm: { help: "Write the npm package's launchers, into dist/npm" },
  help: { short: "-h", help: "Show this help" },
} satisfies FlagTable;

/** Where package managers put the `deno` package's binary, seen from dist/npm: nested, or hoisted. */
const packagedDenos = ["../../node_modules", "../../.."].flatMap((
  dir,
) => [`${dir}/@deno/*/deno`, `${dir}/deno/deno`]);

async function build(args: string[]): Promise<void> {
  const { flags } = parseFlags(args, table, { flagsOnly: true });
  if (flags.help) return print(`Usage: deno task build [OPTIONS]\n\n${describeFlags(table)}\n`);
  const target = flags.target;
  const compile = !flags.npm && !flags["no-compile"];
  if (target && !compile) {
    throw new DelegateError("--target compiles, so it cannot go with --npm or --no-compile");
  }
  const out = resolve(Deno.cwd(), flags.out ?? join(checkout, flags.npm ? "dist/npm" : "dist"));
  await writeBundles(out);
  if (!target) writeLaunchers(out, flags.npm ? packagedDenos : undefined);
  if (flags.npm) {
    // Outside Windows, the package's postinstall puts the shell launcher back, which spares a run Node's start.
    Deno.renameSync(join(out, "delegate"), join(out, "delegate.sh"));
    putFile(join(out, "delegate"), { text: nodeLauncher(packagedDenos), executable: true });
  }
  if (!compile) return;
  try {
    await compileEntries(out, target);
    print(`Compiled ${entryNames().join(", ")} into ${out}\n`);
  } catch (error) {
    if (target || !/denort|dl\.deno\.land/.test(messageOf(error))) throw error;
    printError(
      `${messageOf(error)}\n\nNot compiled: deno compile could not download its base runtime. ${out} has ` +
        `launchers instead (${entryNames().join(", ")}), which work the same but need ${Deno.execPath()}.\n`,
    );
  }
}

await build(Deno.args).catch((error) => {
  printError(`build: ${messageOf(error)}\n`);
  Deno.exit(error instanceof DelegateError ? 2 : 1);
});
