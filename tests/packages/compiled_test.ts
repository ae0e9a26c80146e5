// The compiled `delegate`, as one downloaded file.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { shellWord } from "../../src/system/text.ts";
import { needs } from "../support/programs.ts";
import { executables } from "../support/scratch.ts";
import { PROGRAMS, script, SKILL_COMMAND, SKILLS, UserWorld } from "./world.ts";

const program = Buffer.from(Deno.readFileSync(join(executables, "delegate")));

function test(name, body: (w: UserWorld) => Promise<unknown>) {
  if (program.toString("latin1", 0, 2) === "#!") {
    return Deno.test.ignore(`one file: ${name} (needs DELEGATE_TEST_BIN to name a compiled build)`, () => {});
  }
  needs(PROGRAMS)(`one file: ${name}`, async () => {
    await using w = new UserWorld();
    await w.shows(w.main, /❯/);
    w.hide("node", "npm", "npx");
    w.write("../bin/delegate", program, 0o755);
    await body(w);
  });
}

/** Makes a command line blind to the checkout and the build, where bubblewrap can. */
function withoutCheckout(line) {
  const hidden = [executables, checkout].map((dir) => `--tmpfs ${shellWord(dir)}`).join(" ");
  return Deno.build.os === "linux" ? `bwrap --dev-bind / / ${hidden} ${line}` : line;
}

test("it works under its download name with no Node or Deno, and its skills outlast it", async (w) => {
  w.sh("mv ../bin/delegate ../bin/delegate-x86_64-unknown-linux-gnu");
  const delegate = withoutCheckout("delegate-x86_64-unknown-linux-gnu");
  await w.commandWorks(delegate);
  await w.types(delegate, ["install", ...SKILLS]);
  w.sh("rm ../bin/delegate-*");
  await w.scriptsWork(script("codex-delegate", "relay"));
  await w.commandWorks(SKILL_COMMAND);
});

test("it is replaced under live runs and batches", async (w) => {
  await w.types("delegate install", SKILLS);
  // A text of the same length makes another build, with no second compile.
  const [text, newText] = ["Written by Delegate", "Written by DELEGATE"];
  const newer = Buffer.from(program);
  for (let at; (at = newer.indexOf(text, at)) >= 0;) newer.write(newText, at);
  await w.survives(["delegate", SKILL_COMMAND], async () => {
    await Deno.rename(w.write("../download", newer, 0o755), join(w.bin, "delegate"));
  });
  assert(w.read(script("delegate", "delegate.sh")).includes(newText));
  assert(newer.equals(Deno.readFileSync(join(w.repo, script("delegate", "delegate")))));
});
