// A scratch world for `delegate run --verify`: a stand-in worker, and one real sandbox.
import assert from "node:assert/strict";
import { join } from "node:path";
import { closing, opening, print } from "../relay/world.ts";
import { needs } from "../support/programs.ts";
import { fetchCli } from "../support/real_clis.ts";
import { Scratch } from "../support/scratch.ts";

export const verifying = (...commands: string[]) => commands.flatMap((command) => ["--verify", command]);

export class VerifyWorld extends Scratch {
  constructor() {
    super();
    this.works("echo new > b.txt");
  }

  /** The worker runs one script a turn, the last again and again, and each time reports `status`. */
  works(scripts: string | string[], status = "completed") {
    const turns = [scripts].flat();
    const cases = turns.map((script, at) => `${at + 1 === turns.length ? "*" : at + 1}) ${script};;`);
    const structured_output = { status, report_markdown: "## Summary\nAll tests pass." };
    this.worker(
      "claude",
      `echo >> "$SCRATCH/turns"\n${print(opening("claude"))}
case $(($(wc -l < "$SCRATCH/turns"))) in ${cases.join("\n")} esac
${print(...closing("claude", "Done.", { structured_output }))}`,
    );
  }

  get turns() {
    return this.read("../turns").length;
  }

  launch(flags: string[]) {
    return this.start("delegate", ["run", "Fix it.", "--agent", "claude", ...flags]);
  }

  /** Runs to the end, and gives the run's JSON with our exit code. */
  async delegate(flags: string[]) {
    const { code, stdout, stderr } = await this.launch(["--json", ...flags]).done;
    assert.equal(stderr, "");
    return { code, stdout, ...JSON.parse(stdout) };
  }

  /** The command lines of all processes that name this world. */
  processes() {
    return this.sh("ps -A -ww -o args=").split("\n").filter((line) => line.includes(this.root));
  }
}

const SANDBOXES = {
  bubblewrap: [["bwrap", "socat"], () => {}],
  "Codex's sandbox": [[], async (world) => {
    world.hide("bwrap", "socat");
    Deno.symlinkSync(await fetchCli("codex"), join(world.bin, "codex"));
  }],
} as const;

/** Registers a test for each sandbox, on a machine that has no other. */
export function inEachSandbox(name, body: (world: VerifyWorld) => Promise<void>) {
  if (Deno.build.os !== "linux") return;
  for (const [sandbox, [programs, setUp]] of Object.entries(SANDBOXES)) {
    needs([...programs])(`verify, ${sandbox}: ${name}`, async () => {
      await using world = new VerifyWorld();
      await setUp(world);
      await body(world);
    });
  }
}
