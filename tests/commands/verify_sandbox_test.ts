// What a check may do, in each real sandbox.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, until } from "../support/scratch.ts";
import { inEachSandbox, verifying } from "./verify_world.ts";

const passes = ({ checks }) => checks.map(({ exitCode }) => exitCode === 0);
const names = (directory) => [...Deno.readDirSync(directory)].map(({ name }) => name).sort();

/** Leaves a process that is outside the check's group, and has none of its environment. */
const STRAY = `setsid env -i /bin/sh -c '/bin/sleep 300; :' "$SCRATCH" >/dev/null 2>&1 &`;

/** Asks for a page, straight from the server or through the sandbox's proxy. */
const CLIENT =
  `const [how, host, port] = process.argv.slice(2), http = require("http"), agent = new http.Agent();
const proxy = { agent, port: new URL(process.env.http_proxy ?? "http://localhost:" + port).port, host: "127.0.0.1" };
const show = (reply) => { process.exitCode = +(reply.statusCode !== 200); reply.pipe(process.stdout) };
if (how === "direct") http.get({ agent, host, port }, show);
if (how === "socket") http.get({ agent, socketPath: host }, show);
if (how === "proxy") http.get({ ...proxy, path: "http://" + host + ":" + port + "/", headers: { host: host + ":" + port } }, show);
if (how === "tunnel") http.request({ ...proxy, method: "CONNECT", path: host + ":" + port }).on("connect", (reply, socket) =>
  reply.statusCode === 200 ? http.get({ createConnection: () => socket }, show) : process.exit(1)).end();`;

function serve(world, where: object = { hostname: "127.0.0.1", port: 0 }) {
  world.write("client.cjs", CLIENT);
  const server = Deno.serve({ ...where, onListen() {} }, () => (served.hits++, new Response("hello")));
  const served = { hits: 0, port: server.addr.port, [Symbol.asyncDispose]: () => server.shutdown() };
  return served;
}

for (const user of ["as it is", "as an ordinary user"]) {
  inEachSandbox(`writes reach the tree, TMPDIR and --allow-write alone, ${user}`, async (world) => {
    if (user !== "as it is") world.dropRoot();
    world.sh("mkdir ../cache .husky .claude; git config core.hooksPath .husky");
    const open = ["made", '"$TMPDIR/x"', "../tmp/x", "../cache/x"];
    const closed = ["~/x", "../x"];
    // A view takes these writes, and drops them.
    const guarded = [".git/hooks/x", ".git/x", ".husky/x", ".claude/x"];
    const checks = [...open, ...closed, ...guarded].map((path) => `echo >> ${path}`);
    const run = await world.delegate(["--allow-write", "../cache", ...verifying(...checks)]);
    const expected = [
      ...open.map(() => true),
      ...closed.map(() => false),
      ...guarded.map(() => run.view === "private"),
    ];
    assert.deepEqual(passes(run), expected, run.stdout);
    assert.deepEqual(guarded.filter((path) => exists(join(world.repo, path))), []);
    assert.equal(run.checks[0].output, "");
    assert.deepEqual(names(world.repo), [".claude", ".git", ".husky", "a.txt", "b.txt", "made"]);
    assert.deepEqual(names(world.tmp).filter((name) => /^delegate-(box|check)/.test(name)), []);
  });
}

inEachSandbox("neither Codex's settings nor a link widens it", async (world) => {
  const wide =
    `sandbox_mode = "danger-full-access"\n[permissions.delegate.filesystem]\n"${world.home}" = "write"\n`;
  world.write("../home/.codex/config.toml", `${wide}[projects."${world.repo}"]\ntrust_level = "trusted"\n`);
  world.write(".codex/config.toml", wide);
  world.sh("mkdir cache");
  world.works("rmdir cache; ln -s ~ cache");
  const run = await world.delegate(["--allow-write", "cache", ...verifying("true", "touch ~/x")]);
  assert.deepEqual(passes(run), [true, false], run.stdout);
});

inEachSandbox(
  "a read-only run's check cannot write the tree, nor a worktree's the checkout",
  async (world) => {
    const reading = await world.delegate(["--read-only", ...verifying("cat a.txt", "touch x")]);
    assert.deepEqual(passes(reading), [true, false], reading.stdout);
    world.works("echo new > c.txt");
    const checks = verifying("git status -s c.txt && touch x", 'touch "$SCRATCH/repo/x"', "echo >> .git");
    const apart = await world.delegate(["--worktree", ...checks]);
    // In a view, that path is the worktree's own.
    assert.deepEqual(passes(apart), [true, apart.view === "private", false], apart.stdout);
    assert.equal(exists(join(world.repo, "x")), false);
  },
);

inEachSandbox(
  "the machine's ports and sockets are out of reach, but its own loopback works",
  async (world) => {
    await using port = serve(world);
    await using socket = serve(world, { path: join(world.root, "socket") });
    const ways = [`direct 127.0.0.1 ${port.port}`, `proxy localhost ${port.port}`, "socket ../socket 1"];
    world.write(
      "own.cjs",
      `const server = require("http").createServer((_, reply) => reply.end()).listen(0, "127.0.0.1", () =>
      require("child_process").exec("node client.cjs direct 127.0.0.1 " + server.address().port,
        (error) => process.exit(+!!error)));`,
    );
    const checks = verifying("node own.cjs", ...ways.map((way) => `node client.cjs ${way}`));
    const run = await world.delegate(checks);
    assert.deepEqual([passes(run), port.hits, socket.hits], [[true, false, false, false], 0, 0], run.stdout);
    assert.deepEqual(passes(await world.delegate(["--verify-unsandboxed", ...checks])), [
      true,
      true,
      true,
      true,
    ]);
  },
);

inEachSandbox("--allow-net opens that host and no other", async (world) => {
  await using server = serve(world);
  const ways = [
    "proxy localhost",
    "tunnel localhost",
    "proxy 127.0.0.1",
    "tunnel 127.0.0.1",
    "direct 127.0.0.1",
  ];
  const checks = verifying(...ways.map((way) => `node client.cjs ${way} ${server.port}`));
  const run = await world.delegate(["--allow-net", "LocalHost", ...checks]);
  assert.deepEqual([passes(run), server.hits], [[true, true, false, false, false], 2], run.stdout);
  assert.deepEqual([run.checks[0].output, run.checks[1].output, world.processes()], ["hello", "hello", []]);
});

inEachSandbox("a check obeys the timeout, and leaves no process or placeholder", async (world) => {
  const checks = verifying(STRAY, `trap '' TERM; ${STRAY} echo waiting; sleep 300`, "touch late");
  const run = await world.delegate(["--timeout", "4s", "--rounds", "2", ...checks]);
  assert.deepEqual([run.code, run.status, passes(run), world.turns], [124, "timeout", [true, false], 1]);
  assert.match(run.checks[1].output, /^waiting/);
  assert.deepEqual([world.processes(), names(world.repo)], [[], [".git", "a.txt", "b.txt"]]);
});

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  inEachSandbox(`our own ${signal} ends the check`, async (world) => {
    const flags = ["--allow-net", "localhost", ...verifying(`${STRAY} touch ../tmp/started; sleep 300`)];
    const { child, done } = world.launch(flags);
    await until("the check has started", () => exists(join(world.tmp, "started")));
    child.kill(signal);
    assert.equal((await done).code, signal === "SIGINT" ? 130 : 137);
    await until("its processes are gone", () => !world.processes().length);
  });
}
