import assert from "node:assert/strict";
import { relative } from "node:path";
import { Scratch } from "../support/scratch.ts";
import { observe } from "./observe.ts";

async function unsavedAfter(script) {
  await using world = new Scratch();
  world.sh(`echo data/ > .gitignore; mkdir data; echo small > data/small; ${script}`);
  let paths;
  await observe(world, ({ unsaved }) => paths = unsaved, { backUp: true });
  return paths.map((path) => relative(world.repo, path));
}

Deno.test("a backup names what it could not copy", async () => {
  assert.deepEqual(await unsavedAfter("truncate -s 51M big data/big; git init -q data/clone"), [
    "big",
    "data/big",
    "data/clone/.git",
  ]);
});

Deno.test("an ignored directory past the limit is named as one path", async () => {
  assert.deepEqual(await unsavedAfter("cd data; truncate -s 20M $(seq 60)"), ["data"]);
  assert.deepEqual(await unsavedAfter("cd data; seq 20001 | xargs touch"), ["data"]);
});

Deno.test("work is discarded where git's version comes back, whatever its line endings or its repository", async () => {
  await using world = new Scratch();
  world.sh(`git config core.autocrlf true; echo 1 > b; echo 1 > c; git add . 2>&1; git commit -qm more
    git init -q sub; cd sub; echo 1 > d; git add .; git commit -qm d; cd ..
    echo 2 >> a.txt; git add a.txt 2>&1; echo 2 >> b; echo 2 >> sub/d`);
  const { discarded } = await observe(world, "git reset -q --hard; rm c; git -C sub checkout -q .", {
    backUp: true,
  });
  assert.deepEqual(discarded, ["a.txt", "b", "sub/d"]);
});
