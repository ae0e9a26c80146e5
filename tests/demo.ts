// `deno task demo [--live]`: the real Claude Code CLI fixes a failing test in a scratch repository.
import { join } from "node:path";
import { claude } from "../src/agents/claude.ts";
import { runTask } from "../src/engine/run.ts";
import { messageOf, UserError } from "../src/system/errors.ts";
import { findProgram } from "../src/system/files.ts";
import { describeFlags, parseFlags } from "../src/system/flags.ts";
import { printable } from "../src/system/text.ts";
import { ModelServer } from "./support/model_server.ts";
import { fetchCli, useRealCli } from "./support/real_clis.ts";
import { readText, Scratch } from "./support/scratch.ts";

const FLAGS = {
  live: { help: "Use your own Claude login and a real model. This spends tokens." },
  help: { short: "-h", help: "Show this help." },
};

const BRIEF =
  "median.test.mjs fails. Fix the fault in median.mjs, leave the test alone, and say what was wrong.";

const SOURCE = `export function median(numbers) {
  const sorted = [...numbers].sort();
  return sorted[Math.floor(sorted.length / 2)];
}
`;

const TEST = `import assert from "node:assert/strict";
import { median } from "./median.mjs";

assert.equal(median([10, 2, 9]), 9);
`;

function scriptFor(file) {
  return [
    { tool: "Read", input: { file_path: file } },
    { tool: "Edit", input: { file_path: file, old_string: "sort()", new_string: "sort((a, b) => a - b)" } },
    { text: "sort() compared the numbers as text, so 10 came before 2. It now compares their values." },
  ];
}

const say = (label, text) => console.log(printable(`${label}:`.padEnd(10) + text));

/** The worker inherits this process's environment, so that becomes the scratch one. */
async function useScriptedModel(scratch: Scratch, model: ModelServer) {
  say("Model", "a scripted server on loopback, not a real model (--live uses your own login)");
  say("Worker", "the real Claude Code CLI, fetched from npm on the first run");
  await useRealCli(scratch, "claude", model);
  for (const name of Object.keys(Deno.env.toObject())) Deno.env.delete(name);
  for (const [name, value] of Object.entries(scratch.env)) Deno.env.set(name, value);
}

async function useOwnLogin(scratch: Scratch) {
  say("Model", "a real one, on your own Claude login");
  if (findProgram("claude")) return;
  Deno.symlinkSync(await fetchCli("claude"), join(scratch.bin, "claude"));
  Deno.env.set("PATH", `${scratch.bin}:${Deno.env.get("PATH")}`);
}

async function testPasses(scratch: Scratch, label) {
  // Deno's permissions confine the code, which a model may have written.
  const { code } = await scratch.run(Deno.execPath(), ["run", "--no-prompt", "median.test.mjs"]);
  say(label, `median.test.mjs ${code === 0 ? "passes" : "fails"}`);
  return code === 0;
}

async function demo(live: boolean) {
  await using model = new ModelServer();
  await using scratch = new Scratch();
  const cancel = new AbortController();
  Deno.addSignalListener("SIGINT", () => cancel.abort("SIGINT"));
  model.script = scriptFor(scratch.write("median.mjs", SOURCE));
  scratch.write("median.test.mjs", TEST);
  scratch.sh("git add . && git commit -q -m 'Add median'");
  await (live ? useOwnLogin(scratch) : useScriptedModel(scratch, model));
  Deno.env.set("DELEGATE_HOME", join(scratch.root, "store"));

  say("Brief", BRIEF);
  await testPasses(scratch, "Before");
  const { record, report, patchPath } = await runTask(
    {
      door: "demo",
      agent: claude,
      brief: BRIEF,
      cwd: scratch.repo,
      access: "write",
      shell: false,
      timeoutMs: 300_000,
    },
    { signal: cancel.signal },
  );
  say("Status", record.status);
  if (record.error) say("Error", record.error.message);
  else say("Report", report);
  say("Changes", record.changes?.map(({ kind, path }) => `${kind} ${path}`).join(", ") || "none");
  const fixed = await testPasses(scratch, "After");
  if (patchPath) console.log(`\n${printable(readText(patchPath))}`);
  return fixed && record.status === "completed";
}

try {
  const { flags } = parseFlags(Deno.args, FLAGS, { flagsOnly: true });
  if (flags.help) console.log(`Usage: deno task demo [--live]\n\n${describeFlags(FLAGS)}`);
  else Deno.exit(await demo(Boolean(flags.live)) ? 0 : 1);
} catch (error) {
  console.error(`demo: ${messageOf(error)}`);
  Deno.exit(error instanceof UserError ? error.exitCode : 1);
}
