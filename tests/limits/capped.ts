// Runs our executables under a cap on memory and on processor time.
import assert from "node:assert/strict";
import { join } from "node:path";
import { RunWorld } from "../commands/run_world.ts";
import { executables } from "../support/scratch.ts";

/** Whether to try the limits of hundreds of megabytes too, as `deno task test:limits` does. */
export const isLarge = Deno.env.has("DELEGATE_TEST_LARGE");

// 3 GiB of data, of which the runtime reserves over 500 MiB at its start.
const CAPS = "ulimit -d 3145728 2>/dev/null; ulimit -t 60";

export class CappedWorld extends RunWorld {
  async capped(program, args, options = {}) {
    const run = await this.run("/bin/sh", [
      "-c",
      `${CAPS}; exec "$@"`,
      "-",
      join(executables, program),
      ...args,
    ], options);
    return {
      ...run,
      said: `${program} ${run.signal ?? run.code}: ${run.stderr.slice(0, 500)}${run.stdout.slice(0, 900)}`,
    };
  }

  async takes(...how: Parameters<CappedWorld["capped"]>) {
    const run = await this.capped(...how);
    assert.equal(run.code, 0, run.said);
    return run.stdout;
  }

  /** Asserts a plain failure, whose message names the cause. */
  async stops(pattern, ...how: Parameters<CappedWorld["capped"]>) {
    const { code, signal, said } = await this.capped(...how);
    assert.ok(code !== 0 && !signal, said);
    assert.doesNotMatch(said, /Uncaught|^\s+at .*:\d+:\d+/m);
    assert.match(said, pattern);
  }
}

export function limit(name, body: (world: CappedWorld) => Promise<unknown>, cli = "codex") {
  Deno.test(`limit: ${name}`, async () => {
    await using world = new CappedWorld(cli);
    await body(world);
  });
}

export const largeLimit: typeof limit = (...how) => void (isLarge && limit(...how));
