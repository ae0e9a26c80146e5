// `deno task bench`: measures the rows of every file in rows/, and prints each beside its budget.
import { join, resolve } from "node:path";
import { writeBundles, writeLaunchers } from "../../tools/bundle.ts";
import { launcherText } from "../../src/install/launcher.ts";
import { messageOf } from "../../src/system/errors.ts";
import { listNames } from "../../src/system/files.ts";
import { describeFlags, type FlagTable, parseFlags } from "../../src/system/flags.ts";
import { decode, shellWord } from "../../src/system/text.ts";
import { Scratch } from "../support/scratch.ts";
import { medianTimes, peakMemory } from "./measure.ts";
import { commitAll, type Row } from "./row.ts";

const FLAGS: FlagTable = {
  compiled: { value: "DIR", help: "Measure the executables that `deno task build` wrote to DIR." },
  huge: { help: "Add the 2 GB streams, which need 5 GB of free disk." },
  rounds: { value: "N", allowed: /^[1-9]\d*$/, rule: "must be above 0", help: "Measurements of each row." },
  help: { short: "-h", help: "Show this text." },
};
/** What an executable, which has no code cache, may take besides. */
const COMPILED_ALLOWANCE = { n: 0.9, mb: 15 };
const WIDTHS = [-52, 8, 6, 7, 8, 6, 7, 0];

function printLine(...cells: string[]): void {
  const padded = cells.map((cell, at) =>
    WIDTHS[at] < 0 ? cell.padEnd(-WIDTHS[at]) : cell.padStart(WIDTHS[at])
  );
  console.log(padded.join(" ").trimEnd());
}

async function loadRows(): Promise<Row[]> {
  const files = listNames(join(import.meta.dirname!, "rows")).sort();
  return (await Promise.all(files.map((file) => import(`./rows/${file}`)))).flatMap(({ rows }) => rows);
}

/** Prints one row, and says whether it kept to its budget. */
async function measureRow(row: Row, { bin, node, allowance, rounds }): Promise<boolean> {
  await using scratch = new Scratch();
  const delegate = join(bin, "delegate");
  scratch.sh(`${shellWord(delegate)} install --all ${row.skillsInRepo ? "--dir ." : "--global"}`);
  commitAll(scratch);
  const floorProgram = join(import.meta.dirname!, "floor.js");
  await using held = new AsyncDisposableStack();
  const job = await row.prepare({
    scratch,
    held,
    script: (skill, name) =>
      join(row.skillsInRepo ? scratch.repo : scratch.home, ".claude/skills", skill, "scripts", name),
    floor: scratch.write("../floor", launcherText(floorProgram, [Deno.execPath()]), 0o755),
    node,
    delegate,
  });
  const jobs = [{ argv: [node, scratch.write("../empty.mjs", "")] }, job, ...job.floor ? [job.floor] : []];
  const [unit, ms, floorMs] = await medianTimes(scratch, jobs, Number(rounds ?? row.rounds ?? 41));
  const mb = await peakMemory(scratch, job);

  const { n = Infinity, nOverFloor, timesFloor } = row.budget;
  const byFloor = floorMs / unit * (timesFloor ?? 1) + (nOverFloor ?? 0);
  const maxN = (nOverFloor === undefined && !timesFloor ? n : byFloor) + allowance.n;
  const maxMb = row.budget.mb && row.budget.mb + allowance.mb;
  const within = ms / unit <= maxN && mb <= (maxMb ?? Infinity);
  printLine(
    row.name,
    ms.toFixed(1),
    unit.toFixed(1),
    (ms / unit).toFixed(2),
    maxN < Infinity ? maxN.toFixed(2) : "-",
    mb.toFixed(0),
    String(maxMb ?? "-"),
    within ? "" : "OVER",
  );
  const ratio = job.floor && `${(ms / floorMs).toFixed(2)} times its reference, of ${floorMs.toFixed(0)} ms`;
  for (const remark of [ratio, job.remark?.()].filter(Boolean)) console.log(`  ${remark}`);
  return within;
}

async function main(work: string): Promise<number> {
  const { flags, words } = parseFlags(Deno.args, FLAGS);
  if (flags.help) {
    console.log(`deno task bench [FILTER]\n\n${describeFlags(FLAGS)}\n\nExample: deno task bench "200 MB"`);
    return 0;
  }
  const filter = words.join(" ");
  const rows = (await loadRows()).filter(({ name, huge }) =>
    new RegExp(filter).test(name) && (!huge || flags.huge)
  );
  if (!rows.length) throw new Error(`no row's name matches "${filter}"`);
  const bin = flags.compiled ? resolve(String(flags.compiled)) : work;
  if (!flags.compiled) {
    await writeBundles(bin);
    writeLaunchers(bin);
  }
  // A version manager's shim in front of Node would make N larger, and every ratio smaller.
  const asked = new Deno.Command("node", {
    args: ["-p", "JSON.stringify([process.execPath, process.version])"],
  });
  const [node, nodeVersion] = JSON.parse(decode(asked.outputSync().stdout));
  const subject = flags.compiled ? "Compiled executables" : `Bundles on Deno ${Deno.version.deno}`;
  console.log(`${subject}. N is \`node empty.mjs\` on Node ${nodeVersion}.\n`);
  printLine("", "ms", "N, ms", "in N", "budget", "MB", "budget");

  const setting = {
    bin,
    node,
    allowance: flags.compiled ? COMPILED_ALLOWANCE : { n: 0, mb: 0 },
    rounds: flags.rounds,
  };
  let over = 0;
  for (const row of rows) over += Number(!await measureRow(row, setting));
  return over ? 1 : 0;
}

const work = Deno.makeTempDirSync({ prefix: "delegate-bench-" });
const code = await main(work).catch((error) => console.error(`bench: ${messageOf(error)}`));
Deno.removeSync(work, { recursive: true });
Deno.exit(code ?? 2);
