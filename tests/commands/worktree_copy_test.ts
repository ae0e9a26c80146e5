// The copy that a worktree stands on: its git state, its spare, and what a kill leaves of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { borrowedObjects } from "../../src/workspace/worktree/notes.ts";
import { needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { RestoreWorld, test } from "./restore_world.ts";

const FLAGS = ["--worktree", "--in-place"];
const SUBMODULE = `git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib
  git commit -qm lib`;
const GIT_STATE = `exec 2>&1; git status -sb; git for-each-ref --format='%(objectname) %(refname) %(symref)'
  git stash list; git remote -v; git ls-files -sv; git fsck --no-dangling; git diff HEAD`;
const FILES = `find . -name .git -prune -o -print | sort | while read -r path; do
  ls -ld "$path" | cut -c1-10; echo "$path"; readlink "$path" || [ -d "$path" ] || cksum < "$path"; done`;

/** What `script` prints in a new worktree. */
async function seen(w, script) {
  const { cwd, end } = await w.hold(...FLAGS);
  try {
    return w.sh(script, cwd);
  } finally {
    await end();
  }
}

const leftovers = (w) =>
  w.sh(`cd ${w.store}; find worktrees copies spares -mindepth 1 -maxdepth 1 2>/dev/null || true`);

test("a copy has the user's git state, and what is done to it stays there", async (w) => {
  w.write("../home/work.inc", "[work]\n\tname = me\n");
  w.write(".git/more", '[odd "a.\\"b"]\n\tflag\n\ttext = "x\\n\\\\ # é"\n');
  w.sh(
    `${SUBMODULE}; git tag -am v1 v1; git remote add origin ../lib; git fetch -q; git remote set-head origin main
    echo s > a.txt; git stash -q; echo mine >> .git/info/exclude; touch mine; git config include.path more
    git config --global "includeIf.gitdir:$PWD/.path" "$HOME/work.inc"`,
  );
  const look =
    `${GIT_STATE}; git config --get-regexp '^(odd|work)'; git check-ignore mine; git -C lib log --oneline`;
  const userGit = () => w.sh("find .git -type f -exec cksum {} + | sort");
  const [expected, before] = [w.sh(look), userGit()];
  const { cwd, end } = await w.hold(...FLAGS);
  assert.equal(w.sh(look, cwd), expected);
  assert.deepEqual(
    borrowedObjects(cwd),
    ["", "modules/lib"].map((dir) => ({
      source: join(w.repo, ".git", dir, "objects"),
      target: join(w.repo, ".git", dir, "borrowed"),
    })),
  );
  w.sh(
    "echo 2 > a.txt; git commit -qam work; git tag -d v1; git stash drop; git config a.b c; git -C lib branch x",
    cwd,
  );
  await end();
  assert.equal(userGit(), before);
});

test("a worker in a copy can push neither from it nor from the checkout", async (w) => {
  w.sh('git init -q --bare ../remote; git remote add origin "$SCRATCH/remote"');
  const run = await w.work(`for dir in . ${w.repo}; do git -C $dir push origin main; done 2> said`, ...FLAGS);
  assert.equal(w.sh("grep -c workers-may-not-push said; git ls-remote origin", run.worktree), "2\n");
});

needs(["git-crypt"])("a copy works with git-crypt", async () => {
  await using w = new RestoreWorld();
  w.sh(`git-crypt init; echo 'secret filter=git-crypt diff=git-crypt' > .gitattributes; echo one > secret
    git add .; git commit -qm secret`);
  const run = await w.work('[ -z "$(git status -s)" ] && git diff --quiet && echo two >> secret', ...FLAGS);
  assert.deepEqual(run.changes, [{ path: "secret", kind: "modified" }]);
  assert.equal(w.sh("git status -s; git checkout -q secret; cat secret", run.worktree), " M secret\none\n");
  await w.ok("apply", "last");
  assert.equal(w.read("secret"), "one\ntwo\n");
});

test("with no view, a copy gets clones of the dependencies and no other ignored path", async (w) => {
  w.write(".gitignore", "node_modules/\ndist/\ndata/\n");
  for (const dir of ["node_modules", "web/node_modules", "dist", "data"]) w.write(`${dir}/f`, "1\n");
  assert.equal(
    await seen(w, "find . -name f | sort; echo 2 > node_modules/f"),
    "./node_modules/f\n./web/node_modules/f\n",
  );
  assert.equal(await seen(w, "cat node_modules/f"), "1\n");
  assert.equal(w.read("node_modules/f"), "1\n");
});

const DAMAGE = {
  "edits that keep size and time": "cp -p d/e/f ../t$$; echo X > d/e/f; touch -r ../t$$ d/e/f; rm ../t$$",
  "deletions": "rm d/e/f a.txt; rm -r g/h",
  "modes": "chmod 600 d/e/f; chmod 700 g/h",
  "swapped directories": "mv d/e t; mv g/h d/e; mv t g/h",
  "a directory that became a link, and a file that became a directory":
    'rm -r d; ln -s "$SCRATCH/repo/g" d; rm g/h/f; mkdir g/h/f; touch g/h/f/x',
  "new files and repositories": "touch d/e/new; git init -q d/inner; touch d/inner/f",
  "a name that is not UTF-8": Deno.build.os === "linux" ? `touch "d/e/$(printf 'caf\\351')"` : "true",
  "git state":
    `echo 2 > d/e/f; git commit -qam x; git checkout -qb other; git tag t; echo 3 > g/h/f; git stash -q
    git remote add r /none; git update-index --assume-unchanged g/h/f; git -C lib checkout -qb x; echo 4 > lib/a.txt`,
};

for (const [what, script] of Object.entries(DAMAGE)) {
  test(`a spare is brought up to date after ${what}, on either side`, async (w) => {
    for (const [at, path] of ["d/e/f", "g/h/f", "still/f"].entries()) w.write(path, `${at}\n`);
    w.sh(`git add .; git commit -qm files; ${SUBMODULE}`);
    // Files that changed just before a copy are written again in any case.
    const ready = Date.now() + 2100;
    await until("the files are no longer new", () => Date.now() > ready);
    const look = `${FILES}; ${GIT_STATE}; git -C lib status -sb`;
    const junk =
      "mkdir still/empty still/.git; mkfifo still/pipe; echo '*' > .git/info/exclude; touch still/hidden";
    const { cwd, end } = await w.hold(...FLAGS);
    await end();
    // As a worker would have, or the user.
    w.sh(`cd ${w.store}/spares/*/tree; ${script}; ${junk}`);
    assert.equal(exists(cwd), false);
    const before = w.sh(look);
    assert.equal(await seen(w, look), before);
    assert.equal(w.sh(look), before);
    w.sh(script);
    const written = `find still -type f -newer ${w.write("../mark", "")}`;
    assert.equal(await seen(w, `${look}; ${what.includes("UTF-8") ? "" : written}`), w.sh(look));
  });
}

test("clean and age remove a spare", async (w) => {
  await w.work("", ...FLAGS);
  assert.match(leftovers(w), /^spares\/[^\n]+\n$/);
  await w.ok("clean");
  assert.equal(leftovers(w), "");
  await w.work("", ...FLAGS);
  w.sh(`rm ${w.store}/swept; touch -t 200101010000 ${w.store}/spares/*`);
  await w.work("");
  assert.equal(leftovers(w), "");
});

test("clean frees a copy whose run was killed while making it", async (w) => {
  const git = w.sh("command -v git").trim();
  // By the time of this command, the files are there.
  w.write(
    "../bin/git",
    `#!/bin/sh\n[ "$1" != for-each-ref ] || exec kill -9 $PPID\nexec ${git} "$@"\n`,
    0o755,
  );
  await w.run("delegate", ["run", "do it", ...FLAGS]);
  assert.equal(w.worktrees().length, 1);
  assert.deepEqual([(await w.ok("clean")).kept, leftovers(w)], [[], ""]);
});

const SITE = "lib/python3.12/site-packages";
const WAYS_BACK = {
  VIRTUAL_ENV: (w) => w.env.VIRTUAL_ENV = join(w.repo, ".venv"),
  PATH: (w) => w.env.PATH += `:${w.repo}/node_modules/.bin`,
  PYTHONPATH: (w) => w.env.PYTHONPATH = `/none:${w.repo}`,
  "_app.pth": (w) => w.write(`.venv/${SITE}/_app.pth`, `${w.repo}/src`),
  "__editable___app_finder.py": (w) => {
    w.write(`../env/${SITE}/__editable___app_finder.py`, `MAPPING = {'app': '${w.repo}/app'}\n`);
    w.env.VIRTUAL_ENV = join(w.root, "env");
  },
};

for (const [name, arrange] of Object.entries(WAYS_BACK)) {
  test(`with no view, a pass is unproven where ${name} leads into the checkout`, async (w) => {
    w.write(".gitignore", ".venv/\n");
    w.write(`.venv/${SITE}/other.pth`, `${w.repo}-other\n`);
    const run = async (...flags) => {
      const { code, stdout } = await w.run("delegate", ["run", "do it", "--json", ...FLAGS, ...flags]);
      return { code, ...JSON.parse(stdout) };
    };
    const check = (command) => run("--verify-unsandboxed", "--verify", command);
    await w.work("echo 1 > new", ...FLAGS, "--verify-unsandboxed", "--verify", "true");
    arrange(w);
    const { code, status, warnings } = await check("true");
    assert.deepEqual([code, status], [6, "unproven"]);
    assert.match(warnings.join(), new RegExp(`${name}\\)? leads into the checkout`));
    assert.deepEqual([(await check("false")).status, (await run()).status], ["failed", "completed"]);
  });
}
