// The library, from a Deno program that imports its source. The program's own start is in the figure.
import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout } from "../../../tools/checkout.ts";
import { decode } from "../../../src/system/text.ts";
import type { Row } from "../row.ts";
import { withWorker } from "./commands.ts";

function program(name: string, runs: number): Row {
  return {
    name: `API: ${name}`,
    budget: {},
    rounds: 7,
    prepare(bench) {
      withWorker(bench, "claude", "echo two >> a.txt");
      const file = bench.scratch.write(
        "../program.ts",
        `import { start, undo, wait } from ${JSON.stringify(join(checkout, "src/mod.ts"))};
        const context = { cwd: Deno.cwd(), env: Deno.env.toObject() };
        for (let left = ${runs}; left--;) {
          const { id } = await start({ task: "Rename the flag." }, context);
          console.log((await wait(id, context)).status, (await undo(id, context)).changes.length);
        }`,
      );
      const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
      return {
        argv: [Deno.execPath(), "run", "-A", "--cached-only", "-c", join(checkout, "deno.json"), file],
        env: { DENO_DIR: JSON.parse(decode(info.stdout)).denoDir, ...registry() },
        check: (stdout) => assert.equal(stdout, "completed 1\n".repeat(runs)),
      };
    },
  };
}

/** Deno files its libraries under their registry's name, which may be a mirror's. */
function registry() {
  const url = new Deno.Command("npm", { args: ["config", "get", "registry"] }).outputSync().stdout;
  return { NPM_CONFIG_REGISTRY: decode(url).trim() };
}

export const rows: Row[] = [
  program("the import alone", 0),
  program("start, wait and undo", 1),
  program("start, wait and undo, ten times", 10),
];
