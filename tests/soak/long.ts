// `deno task soak|fuzz [--runs N] [--seed S]`: the long form of a seeded test.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkout } from "../../tools/checkout.ts";

const { values: { runs, seed }, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { runs: { type: "string" }, seed: { type: "string", default: String(Date.now() % 1e6) } },
});
if (![runs, seed].every((value) => /^[1-9]\d*$/.test(value ?? ""))) {
  console.error("--runs and --seed take a positive integer");
  Deno.exit(2);
}
console.log(`seed ${seed}`);
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["run", "-A", join(checkout, "tests/run.ts"), ...positionals],
  env: { DELEGATE_TEST_RUNS: runs!, DELEGATE_TEST_SEED: seed },
}).spawn().status;
Deno.exit(code);
