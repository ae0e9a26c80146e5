// What macOS is given, as far as Linux can tell.
import assert from "node:assert/strict";
import { join } from "node:path";
import { sandboxTrial } from "../../src/confine/trial.ts";
import { seatbelt } from "../../src/confine/seatbelt.ts";
import { macos } from "../../src/process/macos.ts";
import { supervise } from "../../src/process/supervise.ts";
import { RestoreWorld } from "../commands/restore_world.ts";
import { exists, isAlive, readText, Scratch, until } from "../support/scratch.ts";

Deno.test("macOS: a process with no marker, in a session of its own, does not outlive a stop", async () => {
  await using w = new Scratch();
  using containment = macos.contain("DELEGATE_RUN_MARK_macos_test");
  const script =
    "perl -e 'setpgrp; open F, q(>), q(new); print F $$; close F; rename q(new), q(pid); sleep 600' > /dev/null 2>&1 & wait";
  const child = supervise(containment, {
    path: "/bin/sh",
    args: ["-c", script],
    cwd: w.tmp,
    env: w.env,
    stdout() {},
    stderr() {},
  });
  await until("it has left", () => exists(join(w.tmp, "pid")));
  child.stop(1000);
  await child.ended;
  await until("it is gone", () => !isAlive(readText(join(w.tmp, "pid"))));
});

Deno.test("macOS: a check may listen and reach only loopback, and no path is read as a rule", async () => {
  const odd = '/Users/a "b") (allow default';
  const policy = {
    writable: [odd],
    readOnly: [],
    hidden: [],
    readable: [],
    caches: [],
    masks: [],
    withheld: [],
    env: {},
    allowNet: [],
  };
  await using wrapped = await seatbelt("sandbox-exec").wrap(
    "true",
    { cwd: odd, policy },
    { cwd: odd, env: {} },
  );
  const [, profile, parameter] = wrapped.args;
  assert.deepEqual(profile.match(/network-outbound .*/g), ['network-outbound (remote ip "localhost:*"))']);
  assert.match(profile, /deny default[^]*allow network-bind network-inbound/);
  assert.deepEqual(
    [profile.split("(").length, profile.includes("Users"), parameter],
    [profile.split(")").length, false, `-DP0=${odd}`],
  );
});

Deno.test("macOS: the trial is of Seatbelt, and its fix is for the caller's sandbox", () => {
  const { path, fix } = sandboxTrial({ CODEX_SANDBOX: "seatbelt" }, "darwin")!;
  assert.equal(path, "/usr/bin/sandbox-exec");
  assert.match(fix, /escalated permissions/);
});

Deno.test("macOS: a worktree's path has no space, although the store's has", async () => {
  await using w = new RestoreWorld();
  w.env.DELEGATE_HOME = w.store = join(w.home, "Library/Application Support/delegate");
  const { id, worktree } = await w.work("pwd > where.txt", "--worktree", "--in-place");
  await w.ok("apply", id);
  assert.deepEqual([w.read("where.txt").includes(" "), exists(worktree)], [false, false]);
  await w.ok("clean");
  assert.equal(w.sh("find $HOME -name a.txt"), "");
});
