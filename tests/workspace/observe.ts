// Runs the workspace API in this process, under a scratch world's environment.
import { join } from "node:path";
import { takeBaseline } from "../../src/workspace/changes/baseline.ts";
import { compare, release } from "../../src/workspace/changes/compare.ts";
import { findRepo } from "../../src/workspace/git/repo.ts";

// The workspace remembers where it first found git, and a scratch world's link to it does not last.
await findRepo("/");

/** Takes a baseline, runs the shell script or function `work`, and compares. */
export async function observe(world, work, { env = {}, cwd = world.repo, ...options } = {}) {
  const saved = { ...Deno.env };
  const wanted = { ...world.env, ...env };
  const dir = options.dir ?? join(world.root, "run");
  Deno.mkdirSync(dir, { recursive: true });
  // Test files that run in parallel share the real environment.
  Object.assign(Deno.env, { get: (name) => wanted[name], toObject: () => ({ ...wanted }) });
  try {
    const baseline = await takeBaseline(await findRepo(cwd), { ...options, dir });
    await (typeof work === "string" ? world.sh(work, cwd) : work(baseline));
    const result = await compare(baseline);
    release(baseline);
    const listed = result.changes?.map(({ kind, path, from }) =>
      `${kind} ${from ? `${from} -> ` : ""}${path}`
    );
    return { ...result, listed, dir, patch: join(dir, "changes.patch") };
  } finally {
    Object.assign(Deno.env, saved);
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
