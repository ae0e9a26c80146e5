// Runs through every headless door at once, kills parts of them, and then looks at what is left.
import * as fc from "fast-check";
import { basename, join } from "node:path";
import { bestEffort, ifExists } from "../../src/system/errors.ts";
import { exists, readJson, until } from "../support/scratch.ts";
import { DOORS } from "./doors.ts";
import { SoakWorld } from "./world.ts";

const AT_ONCE = 4;
const RUNS_PER_REPOSITORY = 50;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The ids that each victim goes by, among a job's processes. A negative one is a group. */
const VICTIMS = {
  nobody: () => [],
  caller: (processes, caller) => processes.filter(({ pid }) => pid === caller).map(({ pid }) => pid),
  "caller's group": (processes, caller) => processes.some(({ pid }) => pid === caller) ? [-caller] : [],
  supervisor: (processes) =>
    processes.filter(({ argv }) =>
      /^(deno|node|delegate|relay|run|dispatch|prepare)$/.test(basename(argv[0]))
    )
      .map(({ pid }) => pid),
  // It waits for the moment at which a delivery, or an `apply`, is writing.
  "supervisor, while it delivers": (processes, _caller, world) =>
    world.isDelivering() ? VICTIMS.supervisor(processes) : [],
  worker(processes) {
    const shells = processes.filter(({ argv }) => /\/bin\/(claude|codex)$/.test(argv[1]));
    // Its subshells have its arguments too.
    return shells.filter(({ parent }) => !shells.some(({ pid }) => pid === parent)).map(({ pid }) => pid);
  },
};

async function plan(runs, seed) {
  const job = fc.record({
    cli: fc.constantFrom("claude", "codex"),
    victim: fc.constantFrom(...Object.keys(VICTIMS)),
    signal: fc.constantFrom("SIGKILL", "SIGKILL", "SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"),
    percent: fc.nat(99),
    which: fc.nat(99),
  });
  const doors = Object.keys(DOORS);
  return [...await fc.sample(job, { seed, numRuns: runs, unbiased: true })]
    .map((job, at) => ({ ...job, name: `job-${at}`, door: doors[at % doors.length] }));
}

/** Signals the victim at the job's moment, or as soon after it as there is one. */
async function strike(world, job, caller, spanMs, isOver) {
  await sleep(spanMs * job.percent / 100);
  const isPatient = job.victim.includes("delivers");
  for (; job.victim !== "nobody" && !isOver(); await sleep(isPatient ? 1 : 20)) {
    if (isPatient && !exists(join(world.root, `${job.name}.finished`))) continue;
    const pids = VICTIMS[job.victim](world.processes(job.name), caller, world);
    if (pids.length) return bestEffort(() => Deno.kill(pids[job.which % pids.length], job.signal) ?? true);
  }
}

async function runJob(world, job, { spans, count, fault }) {
  const started = Date.now();
  const script = DOORS[job.door](job.name, job.cli);
  const { child, done } = world.start(join(world.system, "setsid"), ["sh", "-ec", `${script}\nexit`], {
    env: { SOAK_JOB: `${world.root}/${job.name}` },
  });
  let end;
  done.then((run) => end = run);
  const struck = await strike(world, job, child.pid, spans[job.door] ?? 500, () => end);
  await until(`${JSON.stringify(job)} has returned`, () => end, 120_000);
  if (!struck) spans[job.door] = Date.now() - started;
  count(`door: ${job.door}`);
  count(`killed: ${struck ? job.victim : "nobody"}`);

  const said = `${JSON.stringify(job)} exited ${end.code}: ${end.stderr}${end.stdout}`;
  if (/Uncaught|^\s+at .*:\d+:\d+/m.test(end.stderr)) fault("stack trace", said);
  if (!struck && end.code !== 0) fault("unharmed run failed", said);
  if (end.code === 0 && !world.isDone(job.name)) fault("false success", said);
}

function checkPublished(world, fault) {
  for (const path of world.unparseable()) fault("unparseable file", path);
}

/** Each run that had a view can be undone, wherever it was killed, and that costs the user nothing. */
async function undoAll(world, fault) {
  for (const { id, view, partOf } of await world.json("status", "--all")) {
    if (view !== "private" || partOf) continue;
    const { code, stdout, stderr } = await world.text("undo", id);
    if (code !== 0 && !/not in the checkout|was lost before/.test(stderr)) {
      fault("cannot undo", stderr + stdout);
    }
  }
  const left = world.sh("ls -A").match(/^(job-|\.delegate-restore).*/gm);
  if (left) fault("left after undo", left.join(" "));
}

async function audit(world, { count, fault }) {
  await until("every process has ended", () => !world.processes().length).catch(() => {
    for (const { argv } of world.processes()) fault("orphan", argv.join(" "));
  });
  checkPublished(world, fault);
  for (const path of world.published().filter((path) => path.endsWith("_observe.json"))) {
    if (ifExists(() => readJson(path).state.phase) === "running") fault("left running", path);
  }
  for (const { id, door, status, error, tasks } of await world.json("status", "--all")) {
    count(`record: ${status}`);
    if (status === "running") fault("left running", `${door} ${id}`);
    if (tasks?.some((task) => task.status === "running")) fault("left running", `a task of ${status} ${id}`);
    if (error?.kind === "internal") fault("internal error", `${door} ${id}: ${error.message}`);
  }
  await undoAll(world, fault);
  for (const args of [["clean"], ["run", "Write afterwards.", "--worktree"], ["apply", "last"]]) {
    const { code, stdout, stderr } = await world.text(...args);
    if (code !== 0) fault("unusable afterwards", `${args}: ${stderr}${stdout}`);
  }
  for (const path of world.lostEdits()) fault("user edit lost", path);
  const staged = world.sh("git fsck --no-dangling; git diff --cached --name-only; find .git -name '*.lock'");
  if (staged !== "staged.txt\n") fault("git disturbed", staged);
}

/** The counts of what was done, and the faults that were found. The seed fixes all but the machine's pace. */
export async function soak(runs, seed) {
  const counts: Record<string, number> = {};
  const faults = new Set<string>();
  const tally = {
    spans: {},
    count: (what) => counts[what] = (counts[what] ?? 0) + 1,
    fault: (kind, detail) => faults.add(`${kind}: ${detail}`),
  };
  for (const jobs = await plan(runs, seed); jobs.length;) {
    await using world = new SoakWorld();
    const queue = jobs.splice(0, RUNS_PER_REPOSITORY);
    using _user = {
      timer: setInterval(() => {
        const turn = tally.count("user edits");
        world.userEdits(turn);
        if (turn % 5 === 0) checkPublished(world, tally.fault);
      }, 50),
      [Symbol.dispose]() {
        clearInterval(this.timer);
      },
    };
    await Promise.all(Array.from({ length: AT_ONCE }, async () => {
      while (queue.length) await runJob(world, queue.shift(), tally);
    }));
    await audit(world, tally);
  }
  return { counts, faults: [...faults] };
}
