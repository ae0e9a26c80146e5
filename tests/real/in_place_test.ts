// Work in place on the real CLIs: what they can destroy, and what they leave when killed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { realWorld, REPORTED, WORKERS } from "./world.ts";

for (const victim of ["we are", "it is"]) {
  needs(CLAUDE_SANDBOX)(`real claude: in place, no placeholder stays when ${victim} killed`, async () => {
    await using world = await realWorld("claude", [{ shell: "rm notes.txt; echo > ready; sleep 60" }]);
    const { scratch } = world;
    scratch.write("notes.txt", "mine\n");
    scratch.sh(": > .keep; chmod 444 .keep");
    const { child, done } = scratch.start("delegate", ["run", "Do it.", "--in-place"]);
    await until("the command runs", () => exists(join(scratch.repo, "ready")));
    const left = () => scratch.sh("git status --porcelain --untracked-files=all --ignored");
    assert.match(left(), /\.bashrc/);
    if (victim === "we are") child.kill("SIGKILL");
    else scratch.sh(`kill -s KILL $(pgrep -P ${child.pid} | grep -vx "$(pgrep -P ${child.pid} -x sh)")`);
    await done;
    await until("the placeholders are gone", () => left() === "?? .keep\n?? ready\n");
    assert.equal((await world.delegate(["undo", "last"])).code, 0);
    assert.equal(left(), "?? .keep\n?? notes.txt\n");
  });
}

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: in place, git clean loses nothing, and a file too large to copy is read-only`, async () => {
    const wreck = "echo x > data/big; git clean -fdx; true";
    await using world = await realWorld(cli, [{ shell: wreck }, REPORTED]);
    const { scratch } = world;
    scratch.sh("echo data/ > .gitignore; mkdir data; echo rows > data/small; truncate -s 51M data/big");
    const run = await world.delegate(["run", "Do it.", "--in-place", "--verify", wreck]);
    assert.deepEqual([run.status, run.discarded], ["completed", [".gitignore", "data/"]]);
    assert.equal((await world.delegate(["undo", "last"])).code, 0);
    assert.deepEqual(
      [scratch.read("data/small"), Deno.statSync(join(scratch.repo, "data/big")).size],
      ["rows\n", 51 * 2 ** 20],
    );
  });

  test(`real ${cli}: in place outside git, the changes are exact, and can be undone`, async () => {
    await using world = await realWorld(cli, [{ shell: "rm notes.txt; echo n > new.txt" }, REPORTED]);
    const { scratch } = world;
    const before = scratch.sh("rm -rf .git; echo mine > notes.txt; find . -type f | sort");
    const run = await world.delegate(["run", "Do it.", "--in-place", "--verify", "test -e new.txt"]);
    assert.deepEqual(
      [run.status, run.changes.map(({ path }) => path)],
      ["completed", ["new.txt", "notes.txt"]],
    );
    assert.equal((await world.delegate(["undo", "last"])).code, 0);
    assert.deepEqual([scratch.sh("find . -type f | sort"), scratch.read("notes.txt")], [before, "mine\n"]);
  });
}

needs([])("real codex: a cancelled command leaves none of its sandbox's empty folders", async () => {
  await using world = await realWorld("codex", [{ shell: "echo > ready; trap '' TERM; sleep 60" }]);
  const { scratch } = world;
  const { id } = await world.delegate(["run", "Do it.", "--in-place", "--detach"]);
  await until("the command runs", () => exists(join(scratch.repo, "ready")));
  const left = () => [scratch.repo, scratch.tmp].filter((dir) => exists(join(dir, ".agents")));
  assert.equal(left().length, 2);
  assert.equal((await world.delegate(["cancel", id])).status, "cancelled");
  assert.deepEqual(left(), []);
});
