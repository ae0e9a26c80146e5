import assert from "node:assert/strict";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { soak } from "./soak.ts";

const asked = Deno.env.get("DELEGATE_TEST_RUNS");
const runs = Number(asked ?? 32);
const seed = Number(Deno.env.get("DELEGATE_TEST_SEED") ?? 1);

// Orphans are found through /proc.
if (Deno.build.os === "linux") {
  needs([...CLAUDE_SANDBOX, "setsid", "node"])(`soak: ${runs} runs with seed ${seed}`, async () => {
    const { counts, faults } = await soak(runs, seed);
    if (asked) console.log(Object.entries(counts).map((pair) => pair.join(" ")).sort().join("\n"));
    assert.deepEqual(faults, []);
    assert.ok((counts["killed: nobody"] ?? 0) < runs, "nothing was killed");
  });
}
