// `deno task demo [--live]`: the real Claude Code CLI fixes a test in two rounds, that is undone, and two attempts compete.
import { join } from "node:path";
import { main } from "../src/doors/cli/main.ts";
import { processContext } from "../src/system/context.ts";
import { isDelegateError, messageOf } from "../src/system/errors.ts";
import { describeFlags, parseFlags } from "../src/system/flags.ts";
import { shellWord } from "../src/system/text.ts";
import { installed } from "./support/programs.ts";
import { ModelServer } from "./support/model_server.ts";
import { fetchCli, useRealCli } from "./support/real_clis.ts";
import { Scratch } from "./support/scratch.ts";

const FLAGS = {
  live: { help: "Use your own Claude login and a real model. This spends tokens." },
  help: { short: "-h", help: "Show this help." },
};

const BRIEF = "Fix median.mjs so that its test passes";

// Deno's permissions confine the code, which a model may have written, so the check needs no sandbox.
const CHECK = "deno run --no-prompt --no-config median.test.mjs";

const SOURCE = `export function median(numbers) {
  const sorted = [...numbers].sort();
  return sorted[Math.floor(sorted.length / 2)];
}
`;

const TEST = `import assert from "node:assert/strict";
import { median } from "./median.mjs";

assert.equal(median([10, 2, 9]), 9);
assert.equal(median([1, 2, 3, 4]), 2.5);
`;

/** A model that sees only the first fault, until the check tells it of the second. In a best-of, only Sonnet sees both. */
function scriptFor(file) {
  const round = (old_string, new_string, summary) => [
    { tool: "Read", input: { file_path: file } },
    { tool: "Edit", input: { file_path: file, old_string, new_string } },
    { report: { status: "completed", report_markdown: `# Summary\n${summary}` } },
  ];
  const first = round("sort()", "sort((a, b) => a - b)", "sort() compared the numbers as text.");
  const second = round(
    "return sorted[Math.floor(sorted.length / 2)];",
    "const middle = (sorted.length - 1) / 2;\n  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;",
    "The numbers were sorted as text, and an even count has two middles.",
  );
  const attempts = { haiku: [...first], sonnet: [...first.slice(0, 2), ...second.slice(1)] };
  // Without a view, each attempt works at a path of its own.
  const next = ({ body, text }) => {
    const turn = attempts[/haiku/.test(body.model) ? "haiku" : "sonnet"].shift()!;
    const file_path = `${/working directory: ([^\\]+)/i.exec(text)![1]}/median.mjs`;
    return turn.input ? { ...turn, input: { ...turn.input, file_path } } : turn;
  };
  return [...first, ...second, ...Object.values(attempts).flat().map(() => next)];
}

const say = (label, text) => console.log(`${label}:`.padEnd(8) + text);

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
  if (!installed("claude")) Deno.symlinkSync(await fetchCli("claude"), join(scratch.bin, "claude"));
  Deno.env.set("PATH", `${scratch.bin}:${Deno.env.get("PATH")}`);
}

/** Shows a command, runs it in this process, and says whether it exited 0. */
async function delegate(...args: string[]) {
  console.log(`\n$ delegate ${args.map((arg) => /^[\w-]+$/.test(arg) ? arg : shellWord(arg)).join(" ")}`);
  return await main({ args, script: Deno.execPath(), ...processContext() }) === 0;
}

async function demo(live: boolean) {
  await using model = new ModelServer();
  await using scratch = new Scratch();
  model.script = scriptFor(scratch.write("median.mjs", SOURCE));
  scratch.write("median.test.mjs", TEST);
  scratch.sh("git add . && git commit -q -m 'Add median'");
  scratch.write("a.txt", "The user's own edit, which undo must keep.\n");
  // Each attempt of a best-of starts Delegate anew, from the packages that Deno has fetched.
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  const { denoDir } = JSON.parse(new TextDecoder().decode(info.stdout));
  await (live ? useOwnLogin(scratch) : useScriptedModel(scratch, model));
  Deno.symlinkSync(Deno.execPath(), join(scratch.bin, "deno"));
  Deno.env.set("DELEGATE_HOME", join(scratch.root, "store"));
  Deno.env.set("DENO_DIR", denoDir);
  Deno.env.set("DENO_NO_UPDATE_CHECK", "1");
  Deno.chdir(scratch.repo);
  const gitStatus = () =>
    console.log(`\n$ git status --short\n${scratch.sh("git status --short").trimEnd()}`);

  gitStatus();
  const checked = ["--verify", CHECK, "--verify-unsandboxed"];
  if (!await delegate("run", BRIEF, "--agent", "claude", ...checked, "--rounds", "2")) return false;
  for (const command of ["logs", "diff", "undo"]) if (!await delegate(command, "last")) return false;
  gitStatus();
  return await delegate("run", BRIEF, "--best-of", "haiku,sonnet", ...checked);
}

try {
  const { flags } = parseFlags(Deno.args, FLAGS, { flagsOnly: true });
  if (flags.help) console.log(`Usage: deno task demo [--live]\n\n${describeFlags(FLAGS)}`);
  else Deno.exit(await demo(Boolean(flags.live)) ? 0 : 1);
} catch (error) {
  console.error(`demo: ${messageOf(error)}`);
  Deno.exit(isDelegateError(error) ? 2 : 1);
}
