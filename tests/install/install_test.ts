import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, Scratch } from "../support/scratch.ts";

const SKILL = ".claude/skills/claude-delegate";
const listing = (s) => s.sh("find .agents .claude -type f -exec ls -li {} + | sort");

async function delegate(s, ...args) {
  const done = await s.run("delegate", [...args, "--json"]);
  return { ...done, value: JSON.parse(done.stdout) };
}

Deno.test("install serves both agents, ignores its executables, repeats as a no-op, and uninstalls", async () => {
  await using s = new Scratch();
  s.write("deno.json", "{broken");
  s.write("package.json", '{"type": "commonjs"}');
  const first = await delegate(s, "install", "--all");
  assert.equal(first.code, 0, first.stderr);
  for (const dir of [".claude", ".agents"]) {
    const relay = join(s.repo, dir, "skills/codex-delegate/scripts/relay");
    const help = await s.run(relay, ["--help"], { env: { PATH: s.bin } });
    assert.equal(help.code, 0, help.stderr);
  }
  const inodeOf = (path) => Deno.statSync(join(s.repo, path, "scripts/relay")).ino;
  assert.equal(inodeOf(SKILL), inodeOf(".agents/skills/codex-delegate"));
  const committed = s.sh("git add . && git ls-files");
  assert.doesNotMatch(committed, /\/relay$|\/local\//m);
  assert.equal(committed.match(/\/delegate\.mjs$/gm).length, 1);

  const before = listing(s);
  assert.deepEqual((await delegate(s, "install", "--all")).value.written, []);
  assert.equal(listing(s), before);

  await delegate(s, "uninstall", "claude-delegate");
  assert(!exists(join(s.repo, SKILL)));
  assert.equal(
    (await s.run(join(s.repo, ".claude/skills/codex-delegate/scripts/relay"), ["--help"])).code,
    0,
  );
  await delegate(s, "uninstall");
  assert(!exists(join(s.repo, ".claude")) && !exists(join(s.repo, ".agents")));
});

Deno.test("without names, install follows the CLIs on PATH", async () => {
  await using s = new Scratch();
  const run = () => s.run("delegate", ["install", "--global", "--json"], { env: { PATH: s.bin } });
  assert.equal((await run()).code, 3);
  s.worker("codex", "");
  const { skills, root } = JSON.parse((await run()).stdout);
  assert.equal(root, s.home);
  assert(skills.includes("codex-delegate") && !skills.includes("claude-delegate"));
});

Deno.test("the user's files are replaced only by --force, with a backup, and outlast uninstall", async () => {
  await using s = new Scratch();
  const path = `${SKILL}/SKILL.md`;
  s.write(path, "theirs");
  const refused = await delegate(s, "install", "claude-delegate");
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /SKILL\.md.*--force/);
  assert(!exists(join(s.repo, ".agents")));

  const { backup } = (await delegate(s, "install", "claude-delegate", "--force")).value;
  s.write(path, `\ufeff${s.read(path).replaceAll("\n", "\r\n")}`);
  assert.equal((await delegate(s, "install", "claude-delegate")).code, 0);
  s.write(path, "edited");
  const again = await delegate(s, "install", "claude-delegate");
  assert.deepEqual([again.code, again.value.kept], [1, [path]]);
  s.write(`${SKILL}/notes.md`, "added");
  await delegate(s, "uninstall");
  assert.deepEqual(s.sh("find .claude -type f").trim().split("\n").sort(), [path, `${SKILL}/notes.md`]);
  assert.equal(s.read(path), "edited");
  assert.equal(Deno.readTextFileSync(join(backup, path)), "theirs");
});

Deno.test("an upgrade replaces our old files by rename and drops those it no longer has", async () => {
  await using s = new Scratch();
  await delegate(s, "install", "claude-delegate");
  const [path, gone, list] = [`${SKILL}/SKILL.md`, `${SKILL}/gone.md`, ".agents/delegate/installed.json"];
  const manifest = JSON.parse(s.read(list));
  for (const old of [path, gone]) {
    s.write(old, "old");
    manifest.files[old] = new Uint8Array(
      await crypto.subtle.digest("SHA-256", new TextEncoder().encode("old")),
    ).toHex();
  }
  s.write(list, JSON.stringify(manifest));
  const open = Deno.openSync(join(s.repo, path));
  const { written, removed } = (await delegate(s, "install", "claude-delegate")).value;
  assert.deepEqual([written, removed], [[path], [gone]]);
  assert.equal(await new Response(open.readable).text(), "old");
});

Deno.test("links within the repository are followed, and nothing leads install out of it", async () => {
  await using s = new Scratch();
  s.sh("mkdir .claude skills && ln -s ../../home .claude/skills");
  assert.match((await delegate(s, "install", "claude-delegate")).stderr, /leads out of/);
  s.sh("rm .claude/skills && ln -s ../skills .claude/skills");
  assert.equal((await delegate(s, "install", "claude-delegate")).code, 0);
  assert.equal((await s.run(join(s.repo, SKILL, "scripts/relay"), ["--help"])).code, 0);
  s.write(".agents/delegate/installed.json", '{"format": 1, "files": {".claude/skills/../../a.txt": ""}}');
  assert.match((await delegate(s, "uninstall")).stderr, /damaged/);
});

Deno.test("bad arguments get one line, exit 2 and a JSON error", async () => {
  await using s = new Scratch();
  for (
    const line of [
      "nope",
      "install nope",
      "install --nope",
      "install --dir a.txt",
      "install --dir . --global",
      "uninstall nope",
    ]
  ) {
    const { code, stderr, value } = await delegate(s, ...line.split(" "));
    assert.equal(code, 2, line);
    assert.equal(stderr, `delegate: ${value.error.message}\n`);
  }
  assert.match((await s.run("delegate", ["install", "--help"])).stdout, /Example:\n {2}delegate install/);
  assert.match((await s.run("delegate", ["--version"])).stdout, /^delegate \d+\.\d+\.\d+\n$/);
});

for (const names of [[], ["delegate-setup"]]) {
  Deno.test(`install --force ${names} takes over an old relay whose CLI is not on PATH`, async () => {
    await using s = new Scratch();
    s.worker("codex", "");
    const [relay, mine] = [".agents/skills/kimi-delegate/scripts/relay.mjs", ".claude/skills/mine/SKILL.md"];
    for (const path of [relay, mine, ".agents/skills/delegate-setup/scripts/config.mjs"]) {
      s.write(path, "old");
    }
    const done = await s.run("delegate", ["install", ...names, "--force", "--json"], {
      env: { PATH: s.bin },
    });
    const { skills, backup } = JSON.parse(done.stdout);
    assert(!skills.includes("pi-delegate"));
    assert.match(s.sh(`node ${relay} --help`), /kimi/i);
    assert.deepEqual([Deno.readTextFileSync(join(backup, relay)), s.read(mine)], ["old", "old"]);
  });
}
