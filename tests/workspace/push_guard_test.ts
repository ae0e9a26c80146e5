import assert from "node:assert/strict";
import { pushGuardEnv } from "../../src/workspace/git/push_guard.ts";
import { findRepo } from "../../src/workspace/git/repo.ts";
import { Scratch } from "../support/scratch.ts";

for (const name of ["plain", "a [b]*? \\ 'c'\nd"]) {
  Deno.test(`the push guard in ${JSON.stringify(name)}`, async () => {
    await using world = new Scratch();
    const cwd = `${world.root}/${name}`;
    world.sh(
      'git clone -q --bare . ../remote; git clone -q "$SCRATCH/remote" ../other; git remote add origin ../remote',
    );
    Deno.renameSync(world.repo, cwd);
    world.sh("git worktree add -qb side ../side", cwd);
    Object.assign(world.env, { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "a.b", GIT_CONFIG_VALUE_0: "kept" });
    Object.assign(world.env, pushGuardEnv(await findRepo(cwd, world.env), world.tmp, world.env));
    for (const push of ["push origin", "push --no-verify --no-signed ../remote", "-C ../side push origin"]) {
      assert.throws(() => world.sh(`git ${push} HEAD:refs/heads/new`, cwd), /workers-may-not-push/);
    }
    assert.equal(
      world.sh("git fetch -q origin; git -C ../remote branch --list new; git config a.b", cwd),
      "kept\n",
    );
    world.sh("git -C ../other push -q origin HEAD:refs/heads/new", cwd);
  });
}
