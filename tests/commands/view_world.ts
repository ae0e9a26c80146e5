// A world for the tests of a view, which Linux alone has.
import { join } from "node:path";
import { finish } from "../relay/world.ts";
import { needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { RestoreWorld } from "./restore_world.ts";

export class ViewWorld extends RestoreWorld {
  override mayFail = true;
  /** How a script reports success by itself. */
  done = finish("claude", "Done.", { structured_output: { status: "completed", report_markdown: "Done." } });

  /** Writes files, given by their paths, and commits all that there is. */
  commit(files = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    this.sh("git add -A && git commit -q --allow-empty -m more");
  }

  /** What a command prints, with its exit code. */
  text(...args) {
    return this.run("delegate", args);
  }

  /** Kills a run's supervisor once its worker has run `script`, and gives the run's id. */
  async killedAfter(script, ...flags) {
    const gate = join(Deno.makeTempDirSync({ dir: this.root }), "waiting");
    this.does(`${script}\ntouch ${gate}; sleep 1000`);
    const { child, done } = this.start("delegate", ["run", "do it", ...flags]);
    await until("the worker waits", () => exists(gate));
    child.kill("SIGKILL");
    await done;
    return this.runs().map(({ record }) => record.id).sort().at(-1);
  }
}

/** Registers tests whose titles start with `topic`. */
export const testsOf = (topic) => (name, body: (world: ViewWorld) => Promise<unknown>) => {
  if (Deno.build.os !== "linux") return;
  needs(["bwrap", "socat", "unshare"])(`${topic}: ${name}`, async () => {
    await using world = new ViewWorld();
    await body(world);
  });
};

export const test = testsOf("view");
