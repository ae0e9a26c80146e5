// Briefs as people save them, private files, the store, and disks that misbehave.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { executables, exists, readJson } from "../support/scratch.ts";
import {
  assertFields,
  assertRefused,
  BRIEF,
  CLIS,
  finish,
  isLocked,
  notePid,
  SESSION,
  test,
} from "./world.ts";

const CLEAN = "Fix 語 🙂\n\n$(touch x) `y` --read-only\n";
const WINDOWS = `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`;
const ENCODINGS = {
  "plain UTF-8": Buffer.from(CLEAN),
  "a BOM and CRLF": Buffer.from(WINDOWS),
  "UTF-16LE": Buffer.from(WINDOWS, "utf16le"),
  "UTF-16BE": Buffer.from(WINDOWS, "utf16le").swap16(),
};
for (const [name, bytes] of Object.entries(ENCODINGS)) {
  test(`a brief in ${name} arrives as the clean text`, "claude", async (w) => {
    for (const [args, stdin] of [[[], bytes], [["--brief", w.write("../brief", bytes)], "ignored"]]) {
      await w.relay(args as string[], { stdin });
      assert.deepEqual([w.called!.stdin, w.artifact("brief.txt")], [CLEAN, CLEAN]);
    }
  });
}

const BAD_BRIEFS: [string, unknown, RegExp][] = [
  ["empty", "", /empty|blank/],
  ["blank", "\ufeff \r\n\t\n", /empty|blank/],
  ["GBK", Buffer.from("d0deb8b4b2e2cad40a", "hex"), /UTF-8/],
  ["UTF-16 without a BOM", Buffer.from(BRIEF, "utf16le"), /UTF-(8|16)/],
  ["over the limit", "x".repeat(10_000_001), /10,?000,?000|10 MB/],
];
for (const [name, stdin, pattern] of BAD_BRIEFS) {
  test(`a brief that is ${name} is refused`, CLIS, async (w) => {
    assertRefused(w, await w.relay([], { stdin }), pattern);
  });
}

test("an endless brief is refused", "claude", async (w) => {
  assertRefused(w, await w.relay(["--brief", "/dev/zero"]), /10,?000,?000|10 MB/);
});

test("a terminal is not read as the brief", "claude", async (w) => {
  const relay = `"${executables}/relay" --implementer claude`;
  const { code, stdout } = await w.run("/usr/bin/script", ["-qec", relay, "/dev/null"]);
  assert.deepEqual([code, w.called], [2, undefined]);
  assert.match(stdout, /relay: .*--brief/);
});

test("a brief at the limit arrives whole", "claude", async (w) => {
  assert.equal((await w.relay([], { stdin: "x".repeat(10_000_000) })).code, 0);
  assert.equal(w.called!.stdin.length, 10_000_000);
});

test("the brief of an earlier run can be sent again from its out-dir", "codex", async (w) => {
  await w.relay();
  await w.relay(["--brief", join(w.out, "brief.txt")], { stdin: "" });
  assert.deepEqual([w.called!.stdin, w.artifact("brief.txt")], [BRIEF, BRIEF]);
});

test("our files are private, and the worker's keep the user's umask", CLIS, async (w) => {
  w.succeeds("echo x > new");
  const { result } = await w.relay([], { out: null });
  const dirs = `${dirname(result.briefPath)} ${w.store}`;
  assert.equal(w.sh(`find ${dirs} -type d ! -perm 700 -o -type f -perm /077`), "");
  assert.equal(Deno.statSync(join(w.repo, "new")).mode, Deno.statSync(join(w.repo, "a.txt")).mode);
});

test("a worker's escape codes are stored, but never printed", CLIS, async (w) => {
  const text = "a\x1b]0;title\x07\x1b[2J\x9b1m\rb";
  w.does(
    `touch "$(printf 'f\\033[2J')"; printf 'e\\033[2J\\n' >&2; ${finish(w.cli, text)}; exit 1`,
    "printf '1\\033[2J'",
  );
  const { stdout, stderr, result } = await w.relay();
  assert.equal(result.finalMessage, text);
  assert.doesNotMatch(stdout + stderr, /[\x00-\x08\x0b-\x1f\x7f-\x9f]/);
});

test("the store has a versioned record, under DELEGATE_HOME when that is set", CLIS, async (w) => {
  const store = join(w.root, "store");
  const { result } = await w.relay([], { env: { DELEGATE_HOME: store } });
  const [{ dir, record }, ...others] = w.runs(store);
  assertFields(record, { version: 2, id: result.runId, status: "completed", sessionId: SESSION });
  assert.deepEqual(
    [dir.endsWith(`/${result.runId}`), isLocked(dir), others, exists(w.store)],
    [true, false, [], false],
  );
});

test("a damaged record does not stop later runs", "codex", async (w) => {
  Deno.writeTextFileSync(join(w.stored(await w.relay()).dir, "run.json"), "{");
  assert.equal((await w.relay(["--resume-last"])).code, 0);
});

test("the result is still written after the worker cleans an in-repo out-dir away", CLIS, async (w) => {
  const out = join(w.repo, "runs/one");
  w.succeeds("git clean -fdxq; echo two >> a.txt");
  assertFields((await w.relay([], { out })).result, {
    status: "completed",
    finalMessage: "Done.",
    changes: [{ path: "a.txt", kind: "modified" }],
  });
});

const canMount = (() => {
  try {
    return new Deno.Command("unshare", { args: ["-rm", "true"] }).outputSync().success;
  } catch {
    return false;
  }
})();

/** Runs `script`, where `relay` is ours, in a mount namespace that nothing else sees. */
function withPrivateMounts(w, script) {
  const relay = `relay() { "${executables}/relay" --implementer ${w.cli} --out-dir ${w.out} "$@"; }`;
  return w.run("/usr/bin/env", ["unshare", "-rm", "sh", "-c", `${relay}\n${script}`], { stdin: BRIEF });
}

function mountTest(name, body) {
  if (canMount || Deno.env.get("CI") === "true") return test(name, "claude", body);
  Deno.test.ignore(`relay: ${name} (needs user namespaces and unshare: apt install util-linux)`, () => {});
}

for (const place of ["out", "store"]) {
  mountTest(`a full disk under the ${place} gives a clear end and no half-written JSON`, async (w) => {
    const dir = w[place];
    w.succeeds(
      `${notePid("worker")}; cat /dev/zero > ${dir}/filler 2>&-; yes '{"type":"user"}' | head -c 2000000`,
    );
    const run = await withPrivateMounts(
      w,
      `mkdir -p ${dir}; mount -t tmpfs -o size=256k,mode=700 none ${dir} || exit 99
       relay; code=$?; cp -r ${dir} ../copy; exit $code`,
    );
    assert.doesNotMatch(run.stderr, /Uncaught|^\s+at /m);
    assert.match(run.stdout + run.stderr, /space|disk/i);
    assert.ok(run.code === 0 || run.code === 1, String(run.code));
    for (const file of w.sh(`find ${w.root}/copy ${w.out} -name '*.json'`).split("\n").filter(Boolean)) {
      readJson(file);
    }
    if (place === "store") assert.equal(readJson(join(w.out, "result.json")).exitCode, run.code);
    await w.assertGone("worker");
  });
}

mountTest("with a read-only home the record goes under the temporary directory", async (w) => {
  const run = await withPrivateMounts(
    w,
    `mount --bind -o ro ${w.home} ${w.home} && relay && relay --resume-last --brief a.txt`,
  );
  assert.equal(run.code, 0, run.stderr);
  assert.ok(w.called!.argv.includes(SESSION));
  assert.equal(w.sh(`find ${w.tmp} -name run.json`).trim().split("\n").length, 2);
  assert.equal(w.sh(`find ${w.tmp} -mindepth 1 -type d ! -perm 700`), "");
});

mountTest("changes are found with a read-only .git", async (w) => {
  w.write("a.txt", "dirty\n");
  w.succeeds("echo more >> a.txt");
  const run = await withPrivateMounts(w, "mount --bind -o ro .git .git && relay");
  assert.equal(run.code, 0, run.stderr);
  assert.deepEqual(readJson(join(w.out, "result.json")).changes, [{ path: "a.txt", kind: "modified" }]);
});

test("an out-dir with the user's file under one of our names is refused", "claude", async (w) => {
  for (
    const name of ["final.txt", "brief.txt", "result.json", "events.jsonl", "stderr.txt", "profile.json"]
  ) {
    const path = w.write(`../${name}.d/${name}`, '{"mine":1}');
    const { code, stderr } = await w.relay([], { out: dirname(path) });
    assert.deepEqual([code, w.called, w.sh(`cat ${dirname(path)}/*`)], [2, undefined, '{"mine":1}']);
    assert.ok(stderr.includes(`wrote its ${name}`), stderr);
  }
});

test("the brief may be the out-dir's own brief.txt", "codex", async (w) => {
  const { code } = await w.relay(["--brief", w.write("../out/brief.txt", "Mine.")]);
  assert.deepEqual([code, w.artifact("brief.txt")], [0, "Mine."]);
});

test("the user's file beside an earlier run's is not taken for one of them", "codex", async (w) => {
  w.does("exit 1");
  await w.relay();
  for (const name of ["final.txt", "profile.json"]) {
    const path = w.write(`../out/${name}`, "{}");
    assert.deepEqual([(await w.relay()).code, w.artifact(name), w.artifact("brief.txt")], [2, "{}", BRIEF]);
    Deno.removeSync(path);
  }
});

test("a killed run's files are replaced, and other files stay", CLIS, async (w) => {
  w.write("../out/schema.json", "mine");
  await w.relay();
  Deno.removeSync(join(w.out, "result.json"));
  assert.equal((await w.relay([], { stdin: "Again." })).code, 0);
  assert.deepEqual([w.artifact("brief.txt"), w.artifact("schema.json")], ["Again.", "mine"]);
});
