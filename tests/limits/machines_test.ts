// Every headless door on a machine that is out of the ordinary.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DOORS } from "../soak/doors.ts";
import { SoakWorld } from "../soak/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { readJson, until } from "../support/scratch.ts";
import { isLarge } from "./capped.ts";

const FILL = `cat /dev/zero > "$SCRATCH/disk/filler" 2>/dev/null || true`;

/** Runs a door in a mount namespace of its own, after `setUp`, and checks what must hold everywhere. */
async function through(world, door, setUp, env = {}) {
  const script = `${setUp}\nsh -ec "$0"`;
  const run = await world.run(join(world.system, "unshare"), [
    "-rm",
    "sh",
    "-ec",
    script,
    DOORS[door]("job", "codex"),
  ], { env });
  const said = `exit ${run.code}: ${run.stdout}${run.stderr}`;
  assert.doesNotMatch(said, /Uncaught|^\s+at .*:\d+:\d+/m);
  await until("every process has ended", () => !world.processes().length);
  assert.deepEqual([world.unparseable(), world.lostEdits()], [[], []], said);
  if (run.code === 0) assert.ok(world.isDone("job"), said);
  return { code: run.code, said };
}

/** Puts the store, the temporary directory and the scripts' files on a small disk, whose content is kept. */
function smallDisk(world) {
  const disk = join(world.root, "disk");
  world.sh(`mkdir ${disk}; ln -s disk/out ${world.out}`);
  Object.assign(world, { store: join(disk, "store"), work: join(disk, "work") });
  Object.assign(world.env, { DELEGATE_HOME: world.store, DELEGATE_WORK_DIR: world.work, TMPDIR: disk });
  return `mount -t tmpfs -o size=2m tmpfs ${disk}; mkdir ${disk}/out
    trap 'rm -f ${disk}/filler; cp -a ${disk} ${disk}.kept; umount -l ${disk}; cp -a ${disk}.kept/. ${disk}' EXIT`;
}

/** The door did the task all the same, or says that the disk is the cause. */
async function onFullDisk(world, door, setUp, env = {}) {
  const { code, said } = await through(world, door, `${smallDisk(world)}\n${setUp}`, env);
  const files = world.published().map(readJson);
  if (code !== 0) assert.match(said + JSON.stringify(files), /No space left on device/);
  assert.deepEqual(files.filter(({ state }) => state?.phase === "running"), []);
  assert.deepEqual(
    (await world.json("status", "--all")).filter(({ status }) => /running|lost/.test(status)),
    [],
  );
}

const freeing = (pages) => (world, door) =>
  onFullDisk(world, door, `${FILL}; truncate -s -${4 * pages}K "$SCRATCH/disk/filler"`);

const MACHINES = {
  "a full disk": freeing(0),
  ...Object.fromEntries(
    (isLarge ? [1, 3, 9, 11, 13, 21, 34] : []).map((n) => [`${n} free pages`, freeing(n)]),
  ),
  "a disk that fills during the run": (world, door) => onFullDisk(world, door, "", { WORKER_ALSO: FILL }),
  async "a read-only home"(world, door) {
    const { code, said } = await through(world, door, `mount --bind -o ro "$HOME" "$HOME"`);
    assert.equal(code, 0, said);
    assert.equal(world.sh(`find "$HOME" -newer "$SCRATCH/bin/codex"`), "");
    assert.equal((await world.json("status", "last")).status, "completed");
  },
  async "a repository with no commit"(world, door) {
    world.sh("rm -rf .git; git init -q");
    const { code, said } = await through(world, door, "");
    assert.equal(code, 0, said);
    const { changes } = await world.json("status", "last");
    assert.ok(changes.length && changes.every(({ path, kind }) => /^job/.test(path) && kind === "added"));
  },
};

for (const [machine, check] of Deno.build.os === "linux" ? Object.entries(MACHINES) : []) {
  needs([...CLAUDE_SANDBOX, "unshare", "node"])(`every door, with ${machine}`, async () => {
    const ends = await Promise.allSettled(
      Object.keys(DOORS).map(async (door) => {
        await using world = new SoakWorld();
        await check(world, door);
      }),
    );
    const failures = ends.flatMap((end, at) =>
      end.status === "rejected" ? `${Object.keys(DOORS)[at]}: ${end.reason}` : []
    );
    assert.ok(!failures.length, failures.join("\n"));
  });
}

if (Deno.build.os === "linux") {
  needs(["unshare"])("apply and undo change nothing in a repository whose disk is full", async () => {
    await using world = new SoakWorld();
    const script =
      `mkdir ../disk; mount -t tmpfs -o size=2m tmpfs ../disk; cp -a . ../disk/repo; cd ../disk/repo
      delegate run 'Write job.' --agent codex --worktree >&2
      for command in apply undo; do
        ${FILL}
        before=$(cksum * && ls -A)
        if delegate $command last 2>&1; then exit 9; fi
        [ "$before" = "$(cksum * && ls -A)" ]
        rm ../filler; delegate $command last >&2
      done
      cat a.txt`;
    const { code, stdout, stderr } = await world.run(join(world.system, "unshare"), [
      "-rm",
      "sh",
      "-ec",
      script,
    ], {
      env: { WORKER_ALSO: "seq 9999 >> a.txt" },
    });
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^(delegate: .*No space left on device.*\n){2}one\n$/);
  });
}
