// Every way to install that begins with npm. They share one file, so that the package is built once.
import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { version } from "../../src/install/versions.ts";
import { shellWord } from "../../src/system/text.ts";
import { needs } from "../support/programs.ts";
import { exists, readText } from "../support/scratch.ts";
import { copyCheckout, npm, npmEnv, tarball } from "./npm.ts";
import { PROGRAMS, script, SKILL_COMMAND, SKILLS, UserWorld } from "./world.ts";

/** Registers a test whose world has the tarball installed globally, in a folder with a space in its name. */
function test(name, body: (w: UserWorld, global: string[], t: Deno.TestContext) => Promise<unknown>) {
  needs(PROGRAMS)(`package: ${name}`, async (t) => {
    await using w = new UserWorld();
    const prefix = join(w.root, "npm prefix");
    const global = ["--global", "--prefix", prefix];
    w.env.PATH += `:${prefix}/bin`;
    await npm(w, ["install", ...global, await tarball(w)]);
    await body(w, global, t);
  });
}

test("the tarball gives `delegate`", async (w, global, t) => {
  assert.equal(await w.types("delegate --version"), `delegate ${version}\n`);
  await w.commandWorks("delegate");
  await w.types("delegate install", SKILLS);
  await npm(w, ["uninstall", ...global, "delegate"]);

  await t.step("its skills outlast it", async () => {
    await w.scriptsWork();
    await w.commandWorks(SKILL_COMMAND);
    assert(!exists(join(w.home, ".npm")), "a script fell back on npx");
  });

  await t.step("a clone of those skills runs on a machine with only Node", async () => {
    w.sh("git add . && git commit -qm skills");
    w.sh("git clone -q repo clone && rm -rf repo && mv clone repo", w.root);
    Object.assign(w.env, npmEnv);
    await w.scriptsWork();
    await w.commandWorks(SKILL_COMMAND);
    assert(exists(join(w.home, ".npm/_npx")), "npx fetched no Deno");
  });
});

test("folders copied from skills/ without their execute bits run on `delegate`", async (w) => {
  // `gh skill install` copies for one agent. `npx skills add` keeps one copy, and links each agent to it.
  const [linked, copied] = [SKILLS.slice(0, 2), SKILLS.slice(2)];
  const from = (names) => names.map((name) => shellWord(join(checkout, "skills", name))).join(" ");
  w.sh(`mkdir -p .claude/skills .agents/skills
    cp -R ${from(copied)} .claude/skills
    cp -R ${from(linked)} .agents/skills
    find .claude .agents -type f -exec chmod 644 {} +
    for name in ${linked.join(" ")}; do ln -s ../../.agents/skills/$name .claude/skills; done`);
  await w.scriptsWork();
  await w.commandWorks(SKILL_COMMAND);
});

test("install --force takes over folders of the scripts that it replaces", async (w) => {
  const old = [
    ...["delegate-chore", "codex-delegate", "tmux-ai"].map((skill) => `.claude/skills/${skill}/SKILL.md`),
    ...["run.sh", "prepare.sh", "read-json.sh"].map((name) => script("delegate-chore", name)),
    script("codex-delegate", "relay.mjs"),
    script("tmux-ai", "spawn.sh"),
  ];
  const unknown = script("delegate-chore", "delegate-cli.mjs");
  for (const path of [...old, unknown]) w.write(path, "exit 9\n", 0o755);
  // As `npx skills add` leaves a skill.
  w.sh(`mkdir -p .agents/skills && mv .claude/skills/codex-delegate .agents/skills
    ln -s ../../.agents/skills/codex-delegate .claude/skills
    git add . && git commit -qm old`);
  await assert.rejects(w.types("delegate install"), /nothing was installed.*--force/);
  assert.equal(w.sh("git status --short --ignored"), "");

  const { backup } = await w.json("delegate install --force");
  for (const path of old) {
    const saved = join(backup, path.replace(/^\.claude(?=\/skills\/codex)/, ".agents"));
    assert.equal(readText(saved), "exit 9\n");
    assert.notEqual(w.read(path), "exit 9\n");
  }
  assert.equal(w.read(unknown), "exit 9\n");
  assert.doesNotMatch(w.sh("git status --short -uall"), /backups|local/);
  await w.scriptsWork();
});

needs(PROGRAMS)("package: a git address installs, and upgrades under live runs and batches", async () => {
  await using w = new UserWorld();
  const project = join(w.root, "tools");
  w.write("../tools/package.json", "{}");
  w.env.PATH += `:${project}/node_modules/.bin`;
  // As in a global install, the running Deno lies inside the package, and is removed with it.
  await npm(w, ["install", "--install-strategy=nested", await tarball(w)], project);
  await w.types("delegate install", SKILLS);

  const source = copyCheckout(w);
  w.write("../source/package.json", w.read("../source/package.json").replace(version, "99.0.0"));
  w.sh(
    "echo Newer. | tee -a skills/delegate/SKILL.md skills/tmux-ai/SKILL.md && git commit -qam newer",
    source,
  );
  await w.survives(["delegate", SKILL_COMMAND], async () => {
    await npm(w, ["install", `git+file://${source}`], project);
    Deno.removeSync(source, { recursive: true });
  });
  for (const delegate of ["delegate", SKILL_COMMAND]) {
    assert.equal(await w.types(delegate, ["--version"]), "delegate 99.0.0\n");
  }
  assert.match(w.read(".claude/skills/delegate/SKILL.md"), /Newer\.\n$/);
  await w.commandWorks("delegate");
});
