// What the relay accepts, and how it calls each CLI.
import assert from "node:assert/strict";
import { join } from "node:path";
import { foldProfile } from "../support/codex_profile.ts";
import { assertFields, assertRefused, BRIEF, CLIS, SESSION, test } from "./world.ts";

const words = (text) => text.split(" ").filter(Boolean);

const REFUSED = {
  both: [
    ["--bogus", /unknown option: --bogus/],
    ["--model=x", /unknown option: --model=x/],
    ["word", /unknown option: word/],
    ["--model", /--model requires a value/],
    ["--model --read-only", /--model requires a value/],
    ["--model a;b", /unsupported characters/],
    ["--model -x", /unsupported characters/],
    ["--session a/b", /unsupported characters/],
    [["--session", ""], /--session/],
    [`--session ${SESSION} --resume-last`, /--session.*--resume-last|--resume-last.*--session/],
    ...["0s", "90", "1.5m", "30m1h", "1d", "596h31m24s"].map((value) => [`--timeout ${value}`, /--timeout/]),
    ["--brief missing.md", /missing\.md/],
    ["--brief .", /brief/],
    ["--cd missing", /missing/],
    ["--cd a.txt", /a\.txt/],
    ["--out-dir a.txt/out", /a\.txt/],
    ["--implementer nobody", /nobody/],
  ],
  claude: [
    ["--effort High", /--effort/],
    ...["0", "01", "1.5", "9007199254740992"].map((value) => [`--max-turns ${value}`, /--max-turns/]),
    ...["0", "0.0", ".5", "01", "1e3"].map((value) => [`--max-budget-usd ${value}`, /--max-budget-usd/]),
    ["--autocompact lots", /--autocompact/],
    ["--read-only --dangerously-skip-permissions", /--read-only/],
    ["--sandbox read-only", /unknown option: --sandbox/],
  ],
  codex: [
    ["--effort 1x", /--effort/],
    ["--model a[1m]", /unsupported characters/],
    ["--sandbox open", /--sandbox/],
    ["--read-only --sandbox danger-full-access", /--read-only/],
    ["--keep-env HOME", /--clean-env/],
    ["--clean-env --keep-env 1X", /1X/],
    ["--clean-env --keep-env NOT_SET", /NOT_SET/],
    ["--max-turns 3", /unknown option: --max-turns/],
  ],
};

for (const cli of CLIS) {
  for (const [args, pattern] of [...REFUSED.both, ...REFUSED[cli]]) {
    test(`refuses ${args}`, cli, async (w) => {
      assertRefused(w, await w.relay(Array.isArray(args) ? args : words(args)), pattern);
    });
  }
}

test("says so when it cannot know its CLI", "claude", async (w) => {
  assertRefused(w, await w.run("relay", ["--out-dir", w.out], { stdin: BRIEF }), /--implementer/);
});

test("prints help with the CLI's own flags", CLIS, async (w) => {
  for (const flag of ["-h", "--help"]) {
    const run = await w.relay([flag]);
    assertFields(run, { code: 0, stderr: "", result: undefined });
    assert.match(run.stdout, /--brief FILE/);
    assert.equal(run.stdout.includes("--max-turns"), w.cli === "claude");
    assert.equal(run.stdout.includes("--clean-env"), w.cli === "codex");
  }
});

const WRITE_TOOLS = "Read,Glob,Grep,Edit,Write,Bash";
const WRITE_PROFILE = {
  disableClaudeAiConnectors: true,
  permissions: {
    deny: [
      "Bash(git commit *)",
      "Bash(git * commit *)",
      "Bash(git * commit)",
      "Bash(git push *)",
      "Bash(git * push *)",
      "Bash(git * push)",
      "Bash(claude *)",
      "Bash(*claude-delegate*)",
    ],
  },
  sandbox: {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    excludedCommands: [],
    filesystem: { disabled: false },
  },
};
const READ_PROFILE = { disableClaudeAiConnectors: true, permissions: { deny: [] } };
const EDITS = "--permission-mode acceptEdits";

// Relay flags, the end of the worker's argv, and the result's fields.
const CLAUDE_CALLS: [string, string, Record<string, unknown>][] = [
  ["", EDITS, { permissionMode: "acceptEdits", shellSandbox: "strict" }],
  ["--read-only", "--permission-mode plan", {
    permissionMode: "plan",
    shellSandbox: "not-applicable",
    readOnly: true,
  }],
  ["--dangerously-skip-permissions", "--dangerously-skip-permissions", {
    permissionMode: "bypassPermissions",
    shellSandbox: "strict",
    dangerouslySkipPermissions: true,
  }],
  [`--session ${SESSION}`, `${EDITS} --resume ${SESSION}`, { resumed: true, resumeLast: false }],
  ["--resume-last", `${EDITS} --continue`, { resumed: true, resumeLast: true }],
  [
    "--autocompact 400k --max-budget-usd 0.5 --max-turns 7 --effort ultracode --model old --model a/b@c[1m] " +
    "--timeout 596h31m23s",
    `${EDITS} --model a/b@c[1m] --effort ultracode --max-turns 7 --max-budget-usd 0.5 --autocompact 400k`,
    {
      model: "a/b@c[1m]",
      effort: "ultracode",
      maxTurns: 7,
      maxBudgetUsd: 0.5,
      autocompact: "400k",
      timeout: "596h31m23s",
    },
  ],
  [`--session ${SESSION} --autocompact auto`, `${EDITS} --resume ${SESSION} --autocompact auto`, {}],
];

for (const [flags, tail, fields] of CLAUDE_CALLS) {
  test(`is called right for: ${flags || "no flags"}`, "claude", async (w) => {
    const { result } = await w.relay(words(flags));
    const tools = fields.readOnly ? "Read,Glob,Grep" : WRITE_TOOLS;
    assert.deepEqual(
      w.called!.argv,
      words(
        `-p --output-format stream-json --verbose --tools ${tools} --strict-mcp-config --disallowedTools mcp__* ` +
          `--disable-slash-commands --settings ${w.out}/profile.json ${tail}`,
      ),
    );
    const profile = JSON.parse(w.artifact("profile.json"));
    const usual = fields.readOnly ? READ_PROFILE : WRITE_PROFILE;
    if (fields.dangerouslySkipPermissions) assert.deepEqual(profile, usual);
    // The policy adds rules for paths, and the sandbox's lists.
    assert.deepEqual(
      profile.permissions.deny.filter((rule) => !/^(Read|Edit)\(/.test(rule)),
      usual.permissions.deny,
    );
    const { filesystem: _paths, ...switches } = usual.sandbox ?? {};
    assertFields(profile.sandbox ?? {}, switches);
    assertFields(result, { status: "completed", toolSurface: tools.split(","), ...fields });
  });
}

const NO_ESCALATION = '-c approval_policy="never" --ignore-rules';
const CODEX_CALLS: [string, string, Record<string, unknown>][] = [
  ["", "OUT PROFILE:write HELD", { sandbox: "workspace-write" }],
  ["--read-only", "OUT PROFILE:read HELD", { sandbox: "read-only", readOnlyViolation: false }],
  ["--sandbox read-only", "OUT PROFILE:read HELD", { sandbox: "read-only", readOnlyViolation: false }],
  ["--sandbox danger-full-access", "OUT -s danger-full-access", { sandbox: "danger-full-access" }],
  [
    "--skip-git-repo-check --effort x-high --model a/b:1",
    "OUT PROFILE:write -m a/b:1 -c model_reasoning_effort=x-high HELD --skip-git-repo-check",
    { model: "a/b:1", effort: "x-high" },
  ],
  [`--session ${SESSION} --read-only --model m`, `-C REPO resume ${SESSION} OUT PROFILE:read -m m HELD`, {
    session: SESSION,
    resumeLast: false,
  }],
  ["--resume-last --sandbox workspace-write", "-C REPO resume --last OUT PROFILE:write HELD", {
    resumeLast: true,
  }],
];

for (const [flags, middle, fields] of CODEX_CALLS) {
  test(`is called right for: ${flags || "no flags"}`, "codex", async (w) => {
    const { result } = await w.relay(words(flags));
    assert.deepEqual(
      foldProfile(w.called!.argv, w.repo),
      words(
        `exec ${
          middle.replace("OUT", `--json -o ${w.out}/final.txt`).replace("HELD", NO_ESCALATION).replace(
            "REPO",
            w.repo,
          )
        } -`,
      ),
    );
    assertFields(result, { status: "completed", ...fields });
  });
}

test("passes the environment on, less CLAUDECODE, to the probe and the run", "claude", async (w) => {
  w.succeeds("", 'echo "[$CLAUDECODE][$MINE]"');
  const kept = { CLAUDE_CODE_CHILD_SESSION: "1", MINE: "a b" };
  const { result } = await w.relay([], { env: { CLAUDECODE: "1", ...kept } });
  assertFields(w.called!.env, { CLAUDECODE: undefined, HOME: w.home, ...kept });
  assert.equal(result.claudeVersion, "[][a b]");
});

test("--clean-env leaves the basic and the kept variables, and records no value", "codex", async (w) => {
  w.succeeds("", 'echo "[$DROPPED][$SECOND]"');
  const env = { DROPPED: "x", FIRST: "not-for-the-record", SECOND: "2", CODEX_HOME: w.home };
  const run = await w.relay(words("--clean-env --keep-env FIRST --keep-env SECOND"), { env });
  assertFields(w.called!.env, { ...env, DROPPED: undefined, HOME: w.home, DELEGATE_DEPTH: "1" });
  assertFields(run.result, { cleanEnv: true, keepEnv: ["FIRST", "SECOND"], codexVersion: "[][2]" });
  assert.equal(
    w.sh(`grep -rl ${env.FIRST} ${w.out} ${w.store} || true`) + run.stdout.includes(env.FIRST),
    "false",
  );
});

test("--brief and --out-dir are relative to the caller, and the worker runs in --cd", CLIS, async (w) => {
  w.write("../briefs/task.md", "From a file.\n");
  w.write("sub dir/keep", "");
  w.succeeds('pwd -P > "$SCRATCH/cwd"');
  const args = ["--brief", "briefs/task.md", "--cd", "repo/sub dir", "--out-dir", "out"];
  const { result } = await w.relay(args, { cwd: w.root });
  const workdir = join(w.repo, "sub dir");
  assertFields(result, { workdir, briefPath: join(w.out, "brief.txt") });
  assert.deepEqual([w.called!.stdin, w.read("../cwd")], ["From a file.\n", `${workdir}\n`]);
});

test("nesting is counted, and stops at depth 4", CLIS, async (w) => {
  assertRefused(w, await w.relay([], { env: { DELEGATE_DEPTH: "4" } }), /4/);
  assert.equal((await w.relay([], { env: { DELEGATE_DEPTH: "3" } })).code, 0);
  assert.equal(w.called!.env.DELEGATE_DEPTH, "4");
});
