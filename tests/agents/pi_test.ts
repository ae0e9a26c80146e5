// What is particular to Pi and Oh My Pi. They need a newer runtime than the tests have, so stand-ins run here.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, Scratch } from "../support/scratch.ts";

const answer = (message) => ({ type: "message_end", message: { role: "assistant", ...message } });
const says = (text) => answer({ content: [{ type: "text", text }], stopReason: "stop" });
const prints = (...events) => `cat <<'END'\n${events.map((event) => JSON.stringify(event)).join("\n")}\nEND`;
const REPORT = "---\nstatus: completed\n---\n# Summary\nFinished.";

Deno.test("pi's guard lets edits into the allowed directories, and nothing else", async () => {
  await using scratch = new Scratch();
  const { home, repo, tmp } = scratch;
  scratch.sh("ln -s ../home out; ln -s ../home/missing dangling; ln -s .git git");
  scratch.worker("pi", prints(says(REPORT)));
  const { code, stderr } = await scratch.run("delegate", [
    "run",
    "--agent",
    "pi",
    "--allow-write",
    tmp,
    "Go.",
  ]);
  assert.equal(code, 0, stderr);
  const { argv } = scratch.call("pi")!;
  const { default: install } = await import(argv[argv.indexOf("--extension") + 1]);
  const veto = install({ on: (_, handler) => handler });
  const allows = (toolName, path?) => !veto({ toolName, input: { path } })?.block;

  const inside = ["a.txt", "./new/é b.txt", ".github/ci.yml", join(repo, "b.txt"), join(tmp, "cache")];
  const outside = [
    ...["../x", `${repo}-2/x`, join(home, "x"), "~/x", `@${home}/x`, `file://${home}/x`, ` ${home}/x`],
    ...["out/x", "out/../x", "dangling", ".git/config", "sub/.GIT/config", "git/config", undefined],
  ];
  for (const tool of ["edit", "write"]) {
    assert.deepEqual([...inside, ...outside].filter((path) => allows(tool, path)), inside);
  }
  assert.deepEqual([allows("read", home), allows("bash", "a.txt")], [true, false]);
});

Deno.test("pi's last answer decides, though an earlier request failed", async () => {
  await using scratch = new Scratch();
  const refused = answer({ content: [], stopReason: "error", errorMessage: '429: {"message":"scripted"}' });
  const run = async (...events) => {
    scratch.worker("pi", prints(says("Let me look."), ...events));
    return JSON.parse((await scratch.run("delegate", ["run", "--json", "--agent", "pi", "Go."])).stdout);
  };
  assert.equal((await run(refused, { type: "auto_retry_start" }, says(REPORT))).status, "completed");
  assert.equal((await run(refused)).error.kind, "rate_limit");
});

Deno.test("omp is never started where Bun would load the project's scripts", async () => {
  await using scratch = new Scratch();
  scratch.write("bunfig.toml", 'preload = ["./own.js"]\n');
  const preload = '[ ! -e bunfig.toml ] || touch "$SCRATCH/preloaded"';
  scratch.worker("omp", `${preload}\n${prints(says("Done."))}`, `${preload}; echo 1.0.0`);
  const relay = (...flags) => scratch.run("relay", ["--implementer", "omp", ...flags], { stdin: "Go." });
  assert.equal((await relay()).code, 0);
  assert.ok(scratch.call("omp")!.argv.join(" ").includes(`--untrusted-project --cwd ${scratch.repo}`));
  assert.match((await scratch.run("delegate", ["doctor"])).stdout, /Oh My Pi|omp/);
  assert.equal(exists(join(scratch.root, "preloaded")), false);
  await relay("--approve");
  assert.equal(exists(join(scratch.root, "preloaded")), true);
});
