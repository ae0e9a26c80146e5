import assert from "node:assert/strict";
import { exclude } from "../../src/workspace/changes/baseline.ts";
import { compare } from "../../src/workspace/changes/compare.ts";
import { findRepo } from "../../src/workspace/git/repo.ts";
import { exists, readText, Scratch } from "../support/scratch.ts";
import { observe, porcelain, stored } from "./observe.ts";

const COMMIT = "git add -A; git commit -qm next";
const SUBMODULE = `git init -q ../lib; (cd ../lib; echo lib > f; ${COMMIT})
  git -c protocol.file.allow=always submodule -q add ../lib sub; ${COMMIT}`;
const ODD = `"$(printf 'caf\\351')"`;

// Name, set-up, the worker's script, the changes, and what else must hold.
const CASES = [
  ["nothing", "echo x > dirt; echo x >> a.txt", "touch dirt a.txt; mkdir .claude; git status", [], {
    disturbed: false,
  }],
  ["a dirty file edited again", "echo two >> a.txt", "echo three >> a.txt", ["modified a.txt"], {
    before: { "a.txt": "one\ntwo\n" },
    lineCounts: [{ added: 1, removed: 0 }],
  }],
  ["dirt thrown away", "echo two >> a.txt; echo x > b", "git checkout -q .; rm b", [
    "modified a.txt",
    "deleted b",
  ]],
  ["committed work", "", `echo x > b; echo x >> a.txt; ${COMMIT}`, ["modified a.txt", "added b"], {
    warns: [/added 1 commit:/],
  }],
  ["earlier dirt committed", "echo x > b", COMMIT, [], { disturbed: true, warns: [/1 commit/] }],
  ["staging alone", "echo x > b", "git add b", [], { disturbed: true }],
  ["a reset", `echo x > b; ${COMMIT}`, "git reset -q --hard HEAD~", ["deleted b"], {
    warns: [/1 commit behind/],
  }],
  ["a branch", "", "git switch -qc other", [], { disturbed: true, warns: [/"main" to "other"/] }],
  ["a stash", "echo x >> a.txt", "git stash -q", ["modified a.txt"], { warns: [/stash/] }],
  ["a hook", "", "echo x > .git/hooks/pre-commit", [], { disturbed: true, warns: [/hooks.*pre-commit/] }],
  ["a hook elsewhere", "mkdir ../h; git config core.hooksPath ../h", "echo x > ../h/pre-push", [], {
    warns: [/pre-push/],
  }],
  ["a rename", "", "mv a.txt 'b \"c\".txt'", ['renamed a.txt -> b "c".txt']],
  ["a staged rename", "", "git mv a.txt '日 本'", ["renamed a.txt -> 日 本"]],
  ["a file that became a directory", "", "rm a.txt; mkdir a.txt; echo x > a.txt/b", [
    "deleted a.txt",
    "added a.txt/b",
  ]],
  ["a directory that became a link", `mkdir d ../e; echo x > d/f; cp d/f ../e`, "rm -r d; ln -s ../e d", [
    "added d",
    "deleted d/f",
  ]],
  ["a file that became a pipe", "", "rm a.txt; mkfifo a.txt", ["deleted a.txt"]],
  ["no commit", "rm -rf .git; git init -q", "echo x >> a.txt; echo y > b", ["modified a.txt", "added b"]],
  ["a first commit", "rm -rf .git; git init -q", `echo y > b; ${COMMIT}`, ["added b"], {
    warns: [/added 1 commit/],
  }],
  [
    "an ignored file brought to light",
    `echo '.env\nout/' > .gitignore; mkdir out; echo s | tee .env > out/f`,
    ": > .gitignore; echo t >> .env; git add -A",
    ["modified .gitignore"],
    { warns: [/ignored.*"\.env"/] },
  ],
  ["an ignored file alone", "echo .env > .gitignore; echo s > .env", "echo t > .env", [], {
    disturbed: false,
    warns: [/"\.env"/],
  }],
  ["a new file hidden", "echo x > old", "echo 'old\nnew' > .gitignore; echo x > new", ["added .gitignore"], {
    warns: [/ignored.*: "new"$/],
  }],
  ["an ignored file added by force", "echo out/ > .gitignore", "mkdir out; echo x > out/f; git add -f out", [
    "added out/f",
  ]],
  ...["assume-unchanged", "skip-worktree"].flatMap((mark) => [
    [`${mark} before`, `git update-index --${mark} a.txt; echo mine > a.txt`, "echo x > a.txt", [
      "modified a.txt",
    ], {
      before: { "a.txt": "mine\n" },
    }],
    [`${mark} during`, "", `git update-index --${mark} a.txt; echo x > a.txt`, ["modified a.txt"]],
  ]),
  [
    "the same size and time",
    "touch -d 2020-01-01 a.txt; git add a.txt; git config core.trustctime false",
    "echo two > a.txt; touch -d 2020-01-01 a.txt",
    ["modified a.txt"],
  ],
  ...["--index-version 4", "--split-index"].map((form) => [
    `an index with ${form}`,
    `mkdir d; echo 1 > d/aa; echo 2 > d/ab; ${COMMIT}; git update-index ${form}`,
    "echo 3 > d/ab; echo 4 > d/c; git add d/ab",
    ["modified d/ab", "added d/c"],
    { before: { "d/ab": "2\n" } },
  ]),
  ["SHA-256", `rm -rf .git; git init -q --object-format=sha256; ${COMMIT}`, "echo x > a.txt", [
    "modified a.txt",
  ], {
    before: { "a.txt": "one\n" },
  }],
  [
    "a sparse checkout",
    `mkdir in out; echo 1 | tee in/f > out/f; ${COMMIT}; git sparse-checkout set --sparse-index in`,
    "echo 2 > in/f",
    ["modified in/f"],
  ],
  ["autocrlf", `git config core.autocrlf true; printf 'a\\r\\n' > b; ${COMMIT}`, "echo x | tee a.txt > b", [
    "modified a.txt",
    "modified b",
  ], { before: { "a.txt": "one\n", b: "a\r\n" } }],
  [
    "the user's filter",
    `git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'
    echo '*.up filter=up' > .gitattributes; echo abc | tee a.up > b.up; ${COMMIT}`,
    "touch b.up; echo x > a.up",
    [
      "modified a.up",
    ],
    { before: { "a.up": "abc\n" } },
  ],
  [
    "modes that git is told not to trust",
    "git config core.fileMode false; chmod +x a.txt",
    "touch a.txt",
    [],
  ],
  ["a name that is not UTF-8", `echo 1 > ${ODD}`, `echo 2 > ${ODD}`, ["modified caf\ufffd"], {
    before: { "caf\ufffd": "1\n" },
  }],
  ["such a name left alone", `echo 1 > ${ODD}`, "", [], { disturbed: null }],
  ["a clean submodule", SUBMODULE, "", [], { disturbed: false }],
  ["a dirty submodule left alone", `${SUBMODULE}; echo x > sub/f`, "", [], { disturbed: null }],
  ["work in a submodule", SUBMODULE, "echo x > sub/f; echo y > sub/g", ["modified sub/f", "added sub/g"]],
  ["a commit in a submodule", SUBMODULE, `cd sub; echo x > f; ${COMMIT}`, ["modified sub/f"], {
    warns: [/in "sub".*1 commit/],
  }],
  ["a submodule removed", SUBMODULE, "rm -rf sub", ["deleted sub"], {
    warns: [/nested/, /not in the patch/],
  }],
  ["a new repository", "", "git init -q new; echo x > new/f", ["added new"], {
    warns: [/not in the patch.*"new"/],
  }],
  ["a large file", "truncate -s 51M big still", "echo x >> big", ["modified big"], {
    warns: [/50 MiB.*: "big"$/],
  }],
  [
    "agent settings",
    "echo .claude/ > .gitignore",
    "mkdir .claude .agents; echo x | tee .claude/s > .agents/t",
    [
      "added .agents/t",
    ],
    { warns: [/caller's rights: ".agents\/t", ".claude\/s"/] },
  ],
];

for (const [name, setUp, work, listed, { warns = [], before = {}, ...fields } = {}] of CASES) {
  Deno.test(`changes: ${name}`, async () => {
    await using world = new Scratch();
    world.sh(setUp);
    const result = await observe(world, work);
    assert.deepEqual(result.listed, listed, result.warnings.join("\n"));
    assert.deepEqual(result.statusLines, porcelain(world));
    assert.equal(result.warnings.length, warns.length, result.warnings.join("\n"));
    warns.forEach((pattern, at) => assert.match(result.warnings[at], pattern));
    for (const [path, bytes] of Object.entries(before)) assert.equal(stored(result, path, "before"), bytes);
    for (const [field, value] of Object.entries(fields)) assert.deepEqual(result[field], value);
    if (listed.length) assert.equal(result.disturbed, true);
    else assert.deepEqual([...Deno.readDirSync(result.dir)], []);
  });
}

const TRAP = `printf '#!/bin/sh\\ntouch "$SCRATCH/ran"; cat\\n' > ../trap; chmod +x ../trap; t=$SCRATCH/trap`;
const arm = (
  config,
) => `for key in core.fsmonitor filter.x.clean filter.x.smudge filter.y.process diff.x.textconv diff.external
  do git config ${config} $key $t; done; git config ${config} filter.x.required true
  echo '* filter=x diff=x' > .gitattributes; cp $t "$(git rev-parse --git-path hooks)/post-index-change"`;

for (
  const [name, setUp, work, edited] of [
    ["the repository", "", `${arm("")}; echo two > a.txt`, "a.txt"],
    ["the user's config", "", `${arm("--global")}; echo two > a.txt`, "a.txt"],
    [
      "an included file",
      "git config include.path ../../more",
      `${arm("-f ../more")}; echo two > a.txt`,
      "a.txt",
    ],
    ["a filter of the user's", "git config filter.x.clean cat", `${arm("")}; echo two > a.txt`, "a.txt"],
    ["a submodule", SUBMODULE, `cd sub; ${arm("")}; echo two > f`, "sub/f"],
  ]
) {
  Deno.test(`no program runs that the worker configured in ${name}`, async () => {
    await using world = new Scratch();
    world.sh(setUp);
    const result = await observe(world, `${TRAP}; ${work}`);
    assert.ok(result.listed.includes(`modified ${edited}`), result.warnings.join("\n"));
    assert.match(result.warnings.join("\n"), /config changed/);
    assert.ok(!exists(`${world.root}/ran`));
    world.sh("timeout 5 git status < /dev/null || true");
    assert.ok(exists(`${world.root}/ran`), "plain git runs it");
  });
}

Deno.test("nothing under .git is written, and a hook's variables are not followed", async () => {
  await using world = new Scratch();
  world.sh("git init -q ../other; touch a.txt; echo x > b");
  const listing = () => world.sh("find .git ../other -printf '%p %C@\\n'");
  const before = listing();
  const env = { GIT_DIR: `${world.root}/other/.git`, GIT_INDEX_FILE: `${world.root}/other/index` };
  assert.deepEqual((await observe(world, "echo y | tee a.txt > b", { env })).listed, [
    "modified a.txt",
    "modified b",
  ]);
  assert.equal(listing(), before);
});

Deno.test("the run's own files are only in the status, even if the worker removes them", async () => {
  await using world = new Scratch();
  world.sh("echo mine > b; ln -s repo ../link");
  const options = { dir: `${world.repo}/run`, exclude: [`${world.root}/link/out/result.json`, world.root] };
  const result = await observe(
    world,
    "git clean -qfd; mkdir out; echo x | tee out/result.json > out/f",
    options,
  );
  assert.deepEqual(result.listed, ["deleted b", "added out/f"]);
  assert.equal(stored(result, "b", "before"), "mine\n");
  const quiet = await observe(world, "rm -r run; echo y > out/result.json", options);
  assert.deepEqual([quiet.disturbed, quiet.statusLines], [false, ["?? out/"]]);
});

Deno.test("a path that is excluded after the baseline is left out, even if it was dirty", async () => {
  await using world = new Scratch();
  world.sh("echo old > history; mkdir cache; echo old > cache/f");
  const { listed } = await observe(world, (baseline) => {
    exclude(baseline, ["history", "cache", "fresh", "a.txt"].map((name) => `${world.repo}/${name}`));
    world.sh("echo new | tee history cache/f cache/g fresh a.txt > work");
  });
  assert.deepEqual(listed, ["added work"]);
});

Deno.test("a bug of ours is thrown, and does not pass for unknown changes", async () => {
  await using world = new Scratch();
  await assert.rejects(observe(world, (baseline) => baseline.start.captured = undefined), TypeError);
});

Deno.test("a changed executable beside the called script is named", async () => {
  await using world = new Scratch();
  world.write("../scripts/relay", "old", 0o755);
  const { warnings } = await observe(world, "echo new > ../scripts/relay", {
    watch: [`${world.root}/scripts`],
  });
  assert.match(warnings.join(), /caller's rights.*scripts\/relay/);
});

Deno.test("a later comparison replaces the patch", async () => {
  await using world = new Scratch();
  const result = await observe(world, async (baseline) => {
    world.write("a.txt", "two\n");
    await compare(baseline);
    assert.match(readText(`${world.root}/run/changes.patch`), /^-one\n\+two$/m);
    world.write("a.txt", "one\n");
  });
  assert.deepEqual([result.listed, exists(result.patch)], [[], false]);
});

Deno.test("a linked worktree with a newline in its name, from a subdirectory", async () => {
  await using world = new Scratch();
  world.sh("git worktree add -qb side '../a\nb'; mkdir '../a\nb/d'");
  const result = await observe(world, "echo x > f", { cwd: `${world.root}/a\nb/d` });
  assert.deepEqual(result.listed, ["added d/f"]);
});

Deno.test("a failing git gives null and a warning", async () => {
  await using world = new Scratch();
  assert.equal(await findRepo(world.home, world.env), null);
  for (const work of ["echo junk > .git/index", ""]) {
    const { changes, statusLines, disturbed, warnings } = await observe(world, work);
    assert.deepEqual([changes, statusLines, disturbed], [null, null, null]);
    assert.match(warnings[0], /changes are unknown/);
  }
});
