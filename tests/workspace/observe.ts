// Runs the workspace API in this process, under a scratch world's environment.
import { join } from "node:path";
import { takeBaseline } from "../../src/workspace/changes/baseline.ts";
import { compare, release } from "../../src/workspace/changes/compare.ts";
import { findRepo } from "../../src/workspace/git/repo.ts";

/** Takes a baseline, runs the shell script or function `work`, and compares. */
export async function observe(world, work, { env = {}, cwd = world.repo, ...options } = {}) {
  const dir = options.dir ?? join(world.root, "run");
  Deno.mkdirSync(dir, { recursive: true });
  const baseline = await takeBaseline(await findRepo(cwd, { ...world.env, ...env }), { ...options, dir });
  try {
    await (typeof work === "string" ? world.sh(work, cwd) : work(baseline));
    const result = await compare(baseline);
    const listed = result.changes?.map(({ kind, path, from }) =>
      `${kind} ${from ? `${from} -> ` : ""}${path}`
    );
    return { ...result, listed, dir, patch: join(dir, "changes.patch") };
  } finally {
    release(baseline);
  }
}

/** The bytes that the snapshot holds for one side of a path, one character each. */
export function stored({ dir }, path, side) {
  const { files } = JSON.parse(Deno.readTextFileSync(join(dir, "snapshot/manifest.json")));
  const version = files.find((file) => file.path === path)[side];
  return version && String.fromCharCode(...Deno.readFileSync(join(dir, "snapshot", version.file)));
}

/** Git's own answer. */
export function porcelain(world) {
  return world.sh("git --no-optional-locks status --porcelain").split("\n").slice(0, -1);
}
