// `deno task test:windows WINE`: the Windows suite, under a command that runs Windows programs as `with-wine` does.
import { join } from "node:path";
import cmdShim from "cmd-shim";
import { nodeLauncher } from "../../src/install/shims.ts";
import { bundle, writeBundles } from "../../tools/bundle.ts";

const [wine, ...filter] = Deno.args;
const work = Deno.makeTempDirSync({ prefix: "delegate-windows-" });
await writeBundles(work);
// The suite has no network there, so it brings its libraries along.
Deno.writeTextFileSync(
  join(work, "suite.mjs"),
  (await bundle("tests/windows/suite.ts", "suite.mjs", false))["suite.mjs"],
);
// As npm installs the command, with npm's own writer of shims.
Deno.writeTextFileSync(join(work, "command.mjs"), nodeLauncher(["deno"]));
await cmdShim(join(work, "command.mjs"), join(work, "bin/delegate"));
const { code } = await new Deno.Command(Deno.realPathSync(wine), {
  args: ["NO_COLOR=1", "deno.exe", "run", "-A", "--no-config", "suite.mjs", ...filter],
  cwd: work,
  stdin: "null",
}).spawn().status;
Deno.removeSync(work, { recursive: true });
Deno.exit(code);
