import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { hanging } from "../../src/system/layout.ts";
import { exists, isAlive, readJson, readText, Scratch, until } from "../support/scratch.ts";
import { doctor, listFiles } from "./doctor_world.ts";

const CATALOG = `echo '{"models":[{"slug":"big","visibility":"list"},{"slug":"small","visibility":"list"}]}'`;
const CONFIG = "../home/.codex/config.toml";

function withCodex() {
  const scratch = new Scratch();
  scratch.worker("codex", CATALOG, "echo codex-cli 0.177.4");
  scratch.env.CODEX_API_KEY = "secret";
  return scratch;
}

Deno.test("doctor on a bare machine is short, and says what to install", async () => {
  await using scratch = new Scratch();
  scratch.hide("git", "tmux");
  const { ok, found, agents } = await doctor(scratch);
  assert.equal(ok, false);
  assert.ok(agents.every(({ path, login }) => path === null && login === "unknown"));
  assert.match(found["agents.none"].lines[0], /^npm install -g /);
  assert.deepEqual([found.git.level, found.tmux.level], ["problem", "advice"]);
  const { stdout } = await scratch.run("delegate", ["doctor"]);
  assert.match(stdout, /^Agent CLIs\n {2}absent +claude, codex, /);
  assert.deepEqual(stdout.split("\n").filter((line) => line.length > 80 && !line.includes(scratch.root)), []);
});

Deno.test("doctor gives a CLI's path, version and credential, and advice alone exits 0", async () => {
  await using scratch = withCodex();
  const { ok, cli, stdout } = await doctor(scratch);
  assert.equal(ok, true, stdout);
  const { path, version, login, credential } = cli.codex;
  assert.deepEqual(
    [path, version, login, credential],
    [join(scratch.bin, "codex"), "0.177.4", "logged_in", "CODEX_API_KEY"],
  );
  assert.doesNotMatch(stdout, /secret/);
});

Deno.test("doctor asks a CLI whose files it cannot read, and repeats nothing of the answer", async () => {
  await using scratch = new Scratch();
  const answers = {
    "Logged in as a@b.invalid": "logged_in",
    "Not logged in": "logged_out",
    "Eh?": "unknown",
  };
  for (const [answer, login] of Object.entries(answers)) {
    scratch.worker("cursor-agent", `echo '${answer}'`);
    const { cli, found, stdout } = await doctor(scratch);
    assert.equal(cli.cursor.login, login);
    assert.deepEqual(
      found["cursor.login"]?.lines,
      login === "logged_out" ? ["cursor-agent login"] : undefined,
    );
    assert.ok(!stdout.includes(answer));
  }
});

Deno.test("doctor takes a shared command name for a CLI only if its version fits", async () => {
  await using scratch = new Scratch();
  scratch.worker("agent", "", "echo 3.1");
  assert.equal((await doctor(scratch)).cli.cursor.path, null);
  scratch.worker("agent", "", "echo 2026.01.28-fd13201");
  assert.equal((await doctor(scratch)).cli.cursor.version, "2026.01.28-fd13201");
});

Deno.test("doctor keeps a CLI's writes out of the home, yet a shim that needs the home works", async () => {
  await using scratch = new Scratch();
  scratch.worker("devin", "", 'touch "$HOME/litter"; echo 1.2');
  scratch.worker("claude", "", 'test -f "$HOME/.gitconfig" && touch "$CLAUDE_CONFIG_DIR/litter" && echo 3.4');
  const before = listFiles(scratch);
  const { cli } = await doctor(scratch);
  assert.deepEqual([cli.devin.version, cli.claude.version], ["1.2", "3.4"]);
  assert.equal(listFiles(scratch), before);
});

Deno.test("doctor probes in parallel, and ends a CLI that hangs with all that it started", async () => {
  await using scratch = new Scratch();
  // Each answers only once the other has started.
  const meet = (me, other) =>
    `touch $SCRATCH/${me}; until [ -f $SCRATCH/${other} ]; do sleep 0.05; done; echo 1.0`;
  scratch.worker("claude", "", meet("one", "two"));
  scratch.worker("devin", "", meet("two", "one"));
  scratch.worker("cursor-agent", "", "sleep 600 & echo $! > $SCRATCH/pid; wait");
  scratch.worker("codex", "", "(exit 7)");
  const { cli, found } = await doctor(scratch, { args: ["--timeout", "3s"] });
  assert.deepEqual([cli.claude.version, cli.devin.version], ["1.0", "1.0"]);
  assert.match(found["cursor.start"].message, /timed out after 3s/);
  assert.match(found["codex.start"].message, /exit code 7/);
  assert.ok(!isAlive(readText(join(scratch.root, "pid")).trim()));
});

Deno.test("an interrupted doctor leaves no process and no file", async () => {
  await using scratch = new Scratch();
  const pid = join(scratch.root, "pid");
  scratch.worker("claude", "", `echo $$ > ${pid}.new; mv ${pid}.new ${pid}; sleep 600`);
  const before = listFiles(scratch);
  const { child, done } = scratch.start("delegate", ["doctor", "--timeout", "5m"]);
  await until("the probe has started", () => exists(pid));
  child.kill("SIGINT");
  assert.equal((await done).code, 130);
  assert.ok(!isAlive(readText(pid).trim()));
  assert.equal(listFiles(scratch), before);
});

Deno.test(
  "doctor finds an old git and a sandbox that cannot start",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    await using scratch = new Scratch();
    scratch.hide("socat");
    scratch.worker("git", "", "echo git version 2.9.5");
    scratch.worker("bwrap", "echo 'bwrap: No permissions' >&2; exit 1");
    assert.equal((await doctor(scratch)).found.socat.level, "advice");
    scratch.worker("claude", "");
    const { found } = await doctor(scratch);
    assert.match(found.git.message, /2\.9\.5 is too old/);
    assert.equal(found.socat.level, "problem");
    assert.match(found["bwrap.namespaces"].message, /No permissions/);
  },
);

Deno.test("doctor reads Codex's config as TOML, however it is spelled or saved", async () => {
  await using scratch = withCodex();
  const [model, effort] = [
    'default_subagent_model = "small"',
    'default_subagent_reasoning_effort = "medium"',
  ];
  const cases = [
    ["", { subagent_defaults: ["[agents]", 'default_subagent_model = "big"', effort] }],
    [`model = "small"\n# [agents]\n# ${effort}`, { subagent_defaults: ["[agents]", model, effort] }],
    ['model = "mine"\nmodel_provider = "local"', { subagent_defaults: ["[agents]", effort] }],
    [`agents.${model}`, { subagent_defaults: [effort] }],
    [`\ufeff[agents]\r\n${model}\r\n${effort}\r\n`, {}],
    [`agents = { enabled = false, ${model}, ${effort} }`, { "agents.enabled": ["enabled = true"] }],
    [`features.multi_agent = false\n[agents]\n${model}\n${effort}`, {
      "features.multi_agent": ["multi_agent = true"],
    }],
    [`[agents]\ndefault_subagent_model = "gone"\n${effort}`, { subagent_model: undefined }],
  ];
  for (const [text, wanted] of cases) {
    scratch.write(CONFIG, text);
    const findings = (await doctor(scratch)).findings.filter(({ id }) => id.startsWith("codex."));
    assert.deepEqual(Object.fromEntries(findings.map(({ id, lines }) => [id.slice(6), lines])), wanted, text);
  }
});

Deno.test("doctor shows no key from a faulty Codex config", async () => {
  await using scratch = withCodex();
  scratch.write(CONFIG, 'model = "big"\ntoken = "sk-hidden\n');
  const invalid = await doctor(scratch);
  assert.match(invalid.found["codex.config"].message, /config\.toml is not valid .* line 2/);
  assert.equal(invalid.cli.codex.login, "unknown");
  scratch.write(CONFIG, 'model_provider = "p"\nmodel_providers.p.env_key = "sk-hidden"');
  const pasted = await doctor(scratch);
  assert.match(pasted.found["codex.login"].fix, /env_key .* a variable's name/);
  assert.doesNotMatch(invalid.stdout + pasted.stdout, /hidden/);
});

Deno.test("doctor tells current, edited, outdated and damaged skills apart, and its fixes work", async () => {
  await using scratch = withCodex();
  const check = async () => {
    const { skills: [here], found } = await doctor(scratch);
    return { ...here, found };
  };
  const follow = async ({ lines }) => {
    const { code, stderr } = await scratch.run("delegate", lines.at(-1).split(" ").slice(1));
    assert.equal(code, 0, stderr);
    const { status, edited } = await check();
    assert.deepEqual([status, edited], ["current", []]);
  };
  await follow((await check()).found["skills.none"]);

  const path = ".agents/skills/codex-orchestration/SKILL.md";
  scratch.write(path, "older\n");
  const edited = await check();
  assert.deepEqual([edited.status, edited.edited], ["current", [path]]);
  await follow(edited.found["skills.edited"]);

  // As an earlier version would have left it.
  const listPath = ".agents/delegate/installed.json";
  const list = readJson(join(scratch.repo, listPath));
  scratch.write(path, "older\n");
  list.files[path] = new Uint8Array(
    await crypto.subtle.digest("SHA-256", new TextEncoder().encode("older\n")),
  ).toHex();
  scratch.write(listPath, JSON.stringify(list));
  const outdated = await check();
  assert.deepEqual([outdated.status, outdated.outdated], ["outdated", [path]]);
  await follow(outdated.found["skills.outdated"]);

  scratch.sh("git add . && git commit -q -m skills && git clean -q -fdx");
  assert.equal((await check()).status, "current", "a fresh clone");
  scratch.write(listPath, "<<<<<<<");
  assert.equal((await check()).status, "damaged");
});

Deno.test("wrapped text keeps every word, within 80 columns", async () => {
  const words = fc.array(fc.stringMatching(/^[!-~]{1,40}$/), { minLength: 1, maxLength: 60 });
  await fc.assert(
    fc.property(fc.nat(30), words, (indent, words) => {
      const text = hanging(" ".repeat(indent), words.join(" "));
      assert.deepEqual(text.trim().split(/\s+/), words);
      assert.ok(text.split("\n").every(({ length }) => length <= 80));
    }),
    { seed: 1 },
  );
});
