import assert from "node:assert/strict";
import { join } from "node:path";
import { foldProfile } from "../support/codex_profile.ts";
import { assertFields, assertRefused } from "../relay/world.ts";
import { test as relayTest } from "../relay/world.ts";
import { exists, readText } from "../support/scratch.ts";
import { test } from "./run_world.ts";

const GLOBAL = "../home/.config/delegate-skills/config.json";
const PROJECT = ".delegate/config.json";
const config = (lanes, types?) => JSON.stringify({ version: "delegate-fleet.v1", lanes, types }, null, 2);
const REVIEW = { implementer: "claude", model: "opus", effort: "high", readOnly: true, timeout: "9m" };

relayTest("a lane sets its dials, and a flag beats it", "claude", async (w) => {
  w.write(GLOBAL, config({ review: REVIEW }));
  const plain = await w.relay(["--lane", "review"]);
  assertFields(plain.result, {
    lane: "review",
    laneSource: "global",
    model: "opus",
    effort: "high",
    readOnly: true,
    timeout: "9m",
  });
  const { result } = await w.relay([
    "--lane",
    "review",
    "--model",
    "haiku",
    "--dangerously-skip-permissions",
  ]);
  assertFields(result, { model: "haiku", effort: "high", readOnly: false, dangerouslySkipPermissions: true });
});

relayTest("a lane's sandbox is Codex's, and gives way to a mode flag", "codex", async (w) => {
  w.write(GLOBAL, config({ open: { implementer: "codex", sandbox: "danger-full-access" } }));
  assert.equal((await w.relay(["--lane", "open"])).result.sandbox, "danger-full-access");
  assert.equal((await w.relay(["--lane", "open", "--read-only"])).result.sandbox, "read-only");
});

relayTest("a missing lane, another CLI's and an invalid file are refused", "codex", async (w) => {
  w.write(GLOBAL, config({ review: REVIEW }));
  assertRefused(w, await w.relay(["--lane", "nope"]), /lane not found: "nope"; use one of review/);
  assertRefused(w, await w.relay(["--lane", "review"]), /use claude-delegate/);
  w.write(GLOBAL, "{");
  assertRefused(w, await w.relay(["--lane", "review"]), /config\.json:1:2: invalid JSON/);
  assert.equal((await w.relay([])).code, 0, "with no --lane the config is not read");
});

relayTest(
  "a project's lane needs trust in that very content, kept outside the repository",
  "claude",
  async (w) => {
    w.write(GLOBAL, config({ review: REVIEW }));
    w.write(PROJECT, config({ review: { implementer: "claude", model: "haiku" } }));
    w.sh(
      `mkdir .git/delegate-skills; sha256sum < ${PROJECT} | cut -d' ' -f1 > .git/delegate-skills/project-config.sha256`,
    );
    assertRefused(w, await w.relay(["--lane", "review"]), /project fleet config is not trusted/);
    const before = w.sh("find . -type f | sort");
    assert.equal((await w.run("delegate", ["lanes", "trust"])).code, 0);
    assert.equal(w.sh("find . -type f | sort"), before);
    assertFields((await w.relay(["--lane", "review"])).result, {
      laneSource: "project",
      model: "haiku",
      effort: null,
      readOnly: false,
    });
    w.write(PROJECT, config({ review: { implementer: "claude", model: "sonnet" } }));
    assert.match((await w.relay(["--lane", "review"])).stderr, /not trusted/);
  },
);

test("run takes a lane's CLI, model and level, and a follow-up keeps them", "codex", async (w) => {
  w.write(GLOBAL, config({ tests: { implementer: "codex", model: "o9", effort: "high", readOnly: true } }));
  for (const args of [["run", "x", "--lane", "tests"], ["followup", "last", "y"]]) {
    assertFields(await w.json(...args), { code: 0, agent: "codex", model: "o9", access: "read" });
    assert.match(
      foldProfile(w.call("codex").argv, w.repo).join(" "),
      /PROFILE:read.* -m o9 -c model_reasoning_effort=high/,
    );
  }
  assertFields(await w.json("run", "x", "--lane", "tests", "--write", "--model", "o8"), {
    access: "write",
    model: "o8",
  });
  await w.refuses(["run", "x", "--lane", "tests", "--agent", "claude"], /is for codex/);
});

test("a lane with full access never lifts a reading type", "codex", async (w) => {
  w.write(GLOBAL, config({ open: { implementer: "codex", sandbox: "danger-full-access" } }));
  assert.equal((await w.json("run", "x", "--lane", "open")).access, "full");
  assert.equal((await w.json("run", "x", "--lane", "open", "--type", "review")).access, "read");
});

test("a user's own type serves both doors, and a project's needs trust", "claude", async (w) => {
  const audit = { model: "sonnet", access: "read", instructions: "Look for leaks.", headings: ["Leaks"] };
  w.write(PROJECT, config({}, { audit }));
  await w.refuses(["run", "x", "--type", "audit"], /not trusted/);
  await w.text("lanes", "trust");
  assertFields(await w.json("run", "x", "--type", "audit"), { code: 0, model: "sonnet", access: "read" });
  assert.match(w.call("claude").stdin, /Look for leaks\..*Summary \(5 lines at most\), Leaks\./s);
  assert.equal(
    (await w.run("run", ["audit", "AUDIT_MODEL", "haiku", "", "me"], { stdin: "Audit." })).code,
    0,
  );
  assert.match(w.call("claude").stdin, /Look for leaks\./);
  assert.match(w.call("claude").argv.join(" "), /--tools Read,Glob,Grep(,Bash)? /);
});

const FAULTS: [string, RegExp][] = [
  [
    config({ a: { ...REVIEW, modle: "x" } }),
    /:10:\d+: lanes\.a\.modle: unknown key; use one of: implementer, model/,
  ],
  [config({ a: { model: "x" } }), /lanes\.a\.implementer: is required/],
  [
    config({ a: { implementer: "nobody" } }),
    /lanes\.a\.implementer: unknown CLI "nobody": use one of claude, codex/,
  ],
  [config({ a: { ...REVIEW, effort: "huge" } }), /lanes\.a\.effort: .*low, medium, high/],
  [config({ a: { ...REVIEW, timeout: "90" } }), /lanes\.a\.timeout: .*90s/],
  [config({ a: { ...REVIEW, readOnly: "yes" } }), /lanes\.a\.readOnly: must be true or false/],
  [
    config({ a: { ...REVIEW, sandbox: "off" } }),
    /lanes\.a\.sandbox: claude has no such dial; it takes: timeout, readOnly, model, effort/,
  ],
  [
    config({ a: { implementer: "codex", readOnly: true, sandbox: "workspace-write" } }),
    /lanes\.a\.sandbox: it contradicts/,
  ],
  [config({ a: { implementer: "cursor", readOnly: true, force: true } }), /lanes\.a\.force: it contradicts/],
  [config({ "-a": REVIEW }), /lanes\.-a: a name is/],
  [config({}, { a: { access: "full" } }), /types\.a\.access: must be one of: read, write/],
  ['{"version": "v2"}', /version: must be one of: delegate-fleet\.v1/],
  ['{"version": "delegate-fleet.v1",\n"lanes": {}, "lanes": {}}', /:2:14: the key "lanes" is given twice/],
  ["[".repeat(100_000), /nested deeper than the limit of 50/],
  ["\n", /the file is empty/],
];

test("a config error names the file, the key and what is allowed", "claude", async (w) => {
  for (const [text, pattern] of FAULTS) {
    w.write("bad.json", text);
    await w.refuses(
      ["lanes", "check", "bad.json"],
      new RegExp(`^delegate: bad\\.json(?=:\\d+:\\d+: ).*${pattern.source}`),
    );
  }
});

test("a config reads the same with comments, a BOM, CRLF or as UTF-16", "claude", async (w) => {
  const clean = config({ review: REVIEW });
  const typed = `\ufeff// mine\n${
    clean.replace('"claude"', '"Claude" /* CLI */').replace('"9m"', '"9m",')
  }\n\n`.replaceAll("\n", "\r\n");
  for (
    const content of [
      clean,
      typed,
      new Uint8Array(Uint16Array.from(typed, (char) => char.charCodeAt(0)).buffer),
    ]
  ) {
    w.write(GLOBAL, content);
    assert.deepEqual((await w.json("lanes")).lanes, { review: { ...REVIEW, source: "global" } });
  }
});

test("set and remove keep comments, and write nothing that is invalid", "claude", async (w) => {
  const path = w.write(GLOBAL, `// mine\n${config({ review: REVIEW })}`);
  await w.text("lanes", "set", "review", "model=haiku", "readOnly=");
  await w.text("lanes", "set", "tests", "implementer=codex", "readOnly=true");
  const before = readText(path);
  assert.match(before, /^\/\/ mine\n/);
  await w.refuses(["lanes", "set", "review", "effort=huge"], /low, medium/);
  await w.refuses(["lanes", "remove", "nope"], /it has review, tests/);
  assert.equal(readText(path), before);
  assert.match(
    (await w.text("lanes")).stdout,
    /^review \(global\)\n {2}implementer=claude model=haiku effort=high timeout=9m\n/,
  );
  await w.text("lanes", "remove", "review");
  assert.deepEqual((await w.json("lanes", "list")).lanes, {
    tests: { implementer: "codex", readOnly: true, source: "global" },
  });
});

test("setting one lane does not trust the rest of a stranger's file", "claude", async (w) => {
  await w.text("lanes", "set", "mine", "implementer=claude", "--project");
  assert.equal((await w.json("lanes")).projectTrusted, true);
  w.write(PROJECT, config({ theirs: { implementer: "codex", sandbox: "danger-full-access" } }));
  await w.text("lanes", "set", "mine", "implementer=claude", "--project");
  assert.equal((await w.json("lanes")).projectTrusted, false);
});

test("the setup skill's config.mjs discovers, validates, writes and loads", "claude", async (w) => {
  await w.text("install", "delegate-setup", "--dir", ".");
  const script = async (...args) => {
    const { code, stdout } = await w.run("/bin/sh", [
      "-c",
      'node .claude/skills/delegate-setup/scripts/config.mjs "$@"',
      "sh",
      ...args,
    ]);
    return code || JSON.parse(stdout);
  };
  assert.deepEqual((await script("discover")).installed.map(({ key }) => key), ["claude"]);
  const draft = w.write("../draft.json", config({ review: REVIEW }));
  assertFields(await script("validate", draft), { ok: true, lanes: ["review"] });
  assert.deepEqual(
    [await script("validate", "a.txt"), await script("write", draft), await script()],
    [2, 2, 2],
  );
  w.write(GLOBAL, config({}, { audit: { access: "read" } }));
  await script("write", "--scope", "global", draft);
  assertFields(await script("write", "--scope", "project", "--cwd", w.repo, draft), {
    ok: true,
    projectTrusted: true,
  });
  assertFields(await script("load"), {
    projectTrusted: true,
    lanes: { review: { ...REVIEW, source: "project" } },
    types: { audit: { access: "read", source: "global" } },
  });
  w.sh("rm -r .delegate; mkdir ../elsewhere; ln -s ../elsewhere .delegate");
  assert.equal(await script("write", "--scope", "project", draft), 2);
  assert.ok(!exists(join(w.root, "elsewhere/config.json")));
});
