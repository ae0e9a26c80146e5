// A project's defaults, and `delegate init`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { detectProject } from "../../src/config/defaults/detect.ts";
import { executables, exists, Scratch } from "../support/scratch.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("defaults");
const CONFIG = ".delegate/config.json";
const OWN = "../home/.config/delegate-skills/config.json";
const EDIT = "echo two >> a.txt";
const config = (defaults, more = {}) =>
  JSON.stringify({ version: "delegate-fleet.v1", defaults, ...more }, null, 2);
const commands = ({ checks }) => checks.map(({ command }) => command);
const scripts = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

const PROJECTS = [
  [
    { "package.json": scripts({ test: "jest", lint: "eslint ." }), "package-lock.json": "" },
    "npm run lint;npm test",
    "npm ci",
  ],
  [
    { "package.json": `\ufeff${scripts({ test: "npm run lint && tap", lint: "x" })}` },
    "npm test",
    "npm install --no-package-lock",
  ],
  [
    { "package.json": scripts({ test: "x", lint: "eslint --fix" }), "pnpm-lock.yaml": "" },
    "pnpm test",
    "pnpm install --frozen-lockfile",
  ],
  [{ "package.json": scripts({ test: "x" }, { packageManager: "yarn@4.1.0" }) }, "yarn test", "yarn install"],
  [
    { "package.json": scripts({ test: "x" }), "bun.lock": "" },
    "bun run test",
    "bun install --frozen-lockfile",
  ],
  [{ "deno.jsonc": '// tasks\n{"tasks": {"test": "x"}}' }, "deno task test"],
  [{ "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, "uv run python -m pytest", "uv sync --frozen"],
  [
    { "setup.py": "", ".venv/bin/python": "", "tests/test_a.py": "def test_a(): pass" },
    ".venv/bin/python -m pytest",
  ],
  [{ "requirements.txt": "" }, "python3 -m unittest"],
  [{ "Cargo.toml": "[workspace]\r\n" }, "cargo test --workspace"],
  [{ "go.mod": "", Makefile: "test:\n" }, "go test ./..."],
  [{ Makefile: "test := x\ncheck: all\n" }, "make check"],
];

Deno.test("defaults: each kind of project is detected", async () => {
  await using w = new Scratch();
  for (const [at, [files, verify, setup]] of PROJECTS.entries()) {
    for (const [path, text] of Object.entries(files)) w.write(`${at}/${path}`, text);
    const found = detectProject(join(w.repo, String(at)));
    assert.deepEqual([found.flatMap((each) => each.verify).join(";"), found[0].setup], [verify, setup]);
  }
});

test("init tries the checks in the sandbox, and writes nothing without a yes", async (w) => {
  w.commit({ "go.mod": "" });
  w.write("../bin/go", "#!/bin/sh\ntouch junk $HOME/escaped; grep -q two a.txt\n", 0o755);
  const { code, stdout } = await w.text("init");
  assert.match(stdout, /Found: Go\ncheck failed \(exit 1\): go test[^]*Nothing was written.*init --yes/);
  assert.deepEqual(
    [code, w.sh("git status --short"), exists(join(w.home, "escaped")), w.runs()],
    [0, "", false, []],
  );

  assert.deepEqual((await w.ok("init", "--yes")).defaults, {
    verify: ["go test ./..."],
    rounds: 2,
    allowNet: ["registries"],
  });
  const run = await w.work(`[ -e $SCRATCH/second ] && ${EDIT}; touch $SCRATCH/second`);
  assert.deepEqual([run.status, run.attempts.length, commands(run)], ["completed", 2, ["go test ./..."]]);
});

test("init in a terminal asks, takes the answer, and then offers the MCP server", async (w) => {
  w.write(CONFIG, config({ allowNet: "example.invalid" }));
  for (const [answer, ending] of [["n", /Nothing was trusted/], ["y", /Trusted\./]]) {
    const { stdout } = await w.run(join(w.system, "socat"), [
      "-t",
      "60",
      "-",
      `EXEC:${join(executables, "delegate")} init,pty,setsid,ctty`,
    ], {
      stdin: `${answer}\n${answer}\n`,
    });
    assert.match(stdout, /allowNet: \["example\.invalid"\][^]*Trust this\?/);
    assert.match(stdout, ending);
    assert.equal(exists(join(w.repo, ".mcp.json")), answer === "y");
  }
});

test("init keeps the lanes and the comments of a file that has no defaults", async (w) => {
  w.write("Makefile", "test:\n");
  w.write(
    CONFIG,
    '{\n  // ours\n  "version": "delegate-fleet.v1",\n  "lanes": {"quick": {"implementer": "claude"}}\n}\n',
  );
  assert.match((await w.text("init", "--yes")).stdout, /lane quick/);
  assert.match(w.read(CONFIG), /\/\/ ours[^]*"quick"[^]*make test/);
});

test("until the file is trusted only its checks hold, and only in a sandbox", async (w) => {
  w.write(CONFIG, config({ verify: "true", keepEnv: "MY_TOKEN", verifyUnsandboxed: true }));
  const run = await w.work(EDIT);
  assert.deepEqual(
    [commands(run), run.request.keepEnv ?? [], run.request.verifyUnsandboxed],
    [["true"], [], undefined],
  );
  assert.match(run.warnings.join(), /keepEnv.*delegate init/);
  assert.deepEqual(commands(await w.work(EDIT, "--verify-unsandboxed")), []);
  await w.ok("init", "--yes");
  const trusted = await w.work(EDIT);
  assert.deepEqual([trusted.warnings, trusted.request.keepEnv], [[], ["MY_TOKEN"]]);
  w.write(CONFIG, config({ verify: "true", keepEnv: "OTHER_TOKEN" }));
  assert.deepEqual((await w.work(EDIT)).request.keepEnv ?? [], []);
});

test("a flag beats a lane, then a type, the project's defaults and the user's", async (w) => {
  w.write(
    OWN,
    config(
      { verify: "echo user" },
      {
        lanes: { mine: { implementer: "claude", verify: "echo lane" } },
        types: { docs: { verify: "echo type" } },
      },
    ),
  );
  const checksWith = async (...flags) => commands(await w.work(EDIT, ...flags)).join();
  assert.equal(await checksWith(), "echo user");
  w.write(CONFIG, config({ verify: "echo project" }));
  assert.equal(await checksWith(), "echo project");
  assert.equal(await checksWith("--type", "docs"), "echo type");
  assert.equal(await checksWith("--type", "docs", "--lane", "mine"), "echo lane");
  assert.equal(await checksWith("--lane", "mine", "--verify", "echo flag"), "echo flag");
  assert.equal(await checksWith("--no-verify"), "");
  assert.deepEqual(commands(await w.work("", "--read-only")), []);
});

test("the relay takes the policy, and no check", async (w) => {
  w.write(OWN, config({ verify: "false", keepEnv: "MY_TOKEN" }));
  const relayed = await w.relay();
  const { record } = w.stored(relayed);
  assert.deepEqual([relayed.code, record.checks, record.request.keepEnv], [0, [], ["MY_TOKEN"]]);
});

test("a faulty config refuses the run, and names its line", async (w) => {
  for (
    const [text, pattern] of [
      ['{\n"version": "delegate-fleet.v1",\n"verify": "npm test"\n}', /config\.json:3\b.*verify.*defaults/],
      ['{\n"defaults": {\n\n"verfy": "npm test"}}', /config\.json:4\b.*verfy/],
      ['{\n"defaults": {\n"rounds": 0}}', /config\.json:3\b.*rounds/],
      ['{\n"defaults": {\n"verify": }}', /config\.json:3\b/],
    ]
  ) {
    w.write(CONFIG, text);
    await w.refuses(["run", "do it"], pattern);
  }
  assert.equal(w.called, undefined);
});

test("a file with a BOM, CRLF and no version gives the same checks", async (w) => {
  w.write(CONFIG, '\ufeff{\r\n\r\n"defaults": {"verify": ["true"],}\r\n}\r\n');
  assert.deepEqual(commands(await w.work(EDIT)), ["true"]);
});
