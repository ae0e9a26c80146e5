// `delegate mcp`, through the SDK's own client.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { finish } from "../relay/world.ts";
import { executables, exists, until } from "../support/scratch.ts";
import { HOLD, test as batchTest } from "./batch_world.ts";

const EDIT = "Edit.\n$ echo two >> a.txt";
const HELD = `Wait.\n$ echo held >> $SCRATCH/started; ${HOLD}`;
const codex = (sandbox_mode) => ({ "x-codex-turn-metadata": { sandbox_mode } });
const idIn = (text) => text.split(/ +/)[1];

async function connect(w, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  const command = join(executables, "delegate");
  await client.connect(
    new StdioClientTransport({ command, args: ["mcp"], cwd: w.repo, env: { ...w.env, ...env } }),
  );
  const ask = async (name, args, { _meta = undefined as object | undefined, ...options } = {}) => {
    const { content: [{ text }], isError = false } = await client.callTool(
      { name, arguments: args, _meta },
      options,
    );
    return { text, isError };
  };
  return {
    client,
    async call(name, args = {}, options?) {
      const { text, isError } = await ask(name, args, options);
      assert.equal(isError, false, text);
      return text;
    },
    async refuses(name, args, pattern, options?) {
      const { text, isError } = await ask(name, args, options);
      assert.equal(isError, true, text);
      assert.match(text, pattern);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const test = (name, body) => batchTest(`mcp: ${name}`, body);

test("the definitions fit in 4,000 bytes, and only tools that write nothing say so", async (w) => {
  await using mcp = await connect(w);
  const { tools } = await mcp.client.listTools();
  assert.equal(
    tools.map(({ name }) => name).join(" "),
    "run followup steer wait cancel show review apply undo",
  );
  assert.ok(JSON.stringify(tools).length <= 4000, String(JSON.stringify(tools).length));
  assert.deepEqual(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name), [
    "wait",
    "show",
    "review",
  ]);
});

test("every tool answers with its command's text", async (w) => {
  await using mcp = await connect(w);
  const outcome = await mcp.call("run", {
    task: EDIT,
    worktree: true,
    verify: ["grep two a.txt"],
    name: "two",
  });
  assert.equal(outcome, (await w.text("status", "two")).stdout);
  assert.match(outcome, /^completed[^]*M a\.txt[^]*check passed/);
  assert.match(
    await mcp.call("followup", { run: "two", task: "More.\n$ echo b > b.txt" }),
    /^completed[^]*A b\.txt/,
  );
  assert.match(await mcp.call("show", { run: "last", section: "diff" }), /^\+two$/m);
  assert.match(await mcp.call("show", { run: "last", section: "summary" }), /^# Summary/);
  assert.match(await mcp.call("show"), /\[to apply\]/);
  assert.match(await mcp.call("apply", { run: "last" }), /^Applied/);
  assert.equal(w.read("a.txt"), "one\ntwo\n");
  const answer = JSON.stringify({ summary: "Fine.", findings: [] });
  w.worker("codex", finish("codex", answer));
  const { id } = await w.json("status", "last");
  assert.match(await mcp.call("review", { run: id }), /^completed .* codex[^]*no findings/);
  assert.match(await mcp.call("undo", { run: id }), /^Undone/);
  assert.equal(w.sh("git status --short"), "");
});

test("bad arguments are refused, and none can widen the policy", async (w) => {
  await using mcp = await connect(w);
  for (const { name, inputSchema: { required } } of (await mcp.client.listTools()).tools) {
    await mcp.refuses(name, { run: 7, task: 7 }, /valid/i);
    if (required.length) await mcp.refuses(name, {}, /required/);
    if (name !== "run") {
      await mcp.refuses(
        name,
        { run: "nosuchrun", ...required.includes("task") && { task: "x" } },
        /no run "nosuchrun"/,
      );
    }
  }
  const wider = [
    ...[
      { access: "full" },
      { allowNet: ["example.invalid"] },
      { allowWrite: [w.home] },
      { allowRead: [w.home] },
    ],
    ...[
      { keepEnv: ["HOME"] },
      { verifyUnsandboxed: true },
      { setup: "true" },
      { agentOptions: {} },
      { session: "x" },
    ],
  ];
  for (const more of wider) await mcp.refuses("run", { task: EDIT, ...more }, /valid/i);
  for (const more of [{ commit: true }, { only: [".env"] }]) {
    await mcp.refuses("apply", { run: "last", ...more }, /valid/i);
  }
  await mcp.refuses("run", { task: " " }, /empty/);
  await mcp.refuses("run", { task: EDIT, bestOf: 99, verify: ["true"] }, /from 1 to 8/);
  w.sh("ln -s $HOME out; git init -q nested");
  for (const cwd of ["..", "out", "nested"]) {
    await mcp.refuses("run", { task: EDIT, cwd }, /outside the project/);
  }
  await mcp.refuses(
    "run",
    { task: EDIT, images: [w.write("../home/.ssh/key.gif", "GIF89a")] },
    /hidden from workers/,
  );
  assert.deepEqual(w.runs(), []);
});

test("a call's own check is sandboxed whatever the config says, and a nested repository's filter never runs", async (w) => {
  w.write("../home/.config/delegate-skills/config.json", '{"defaults": {"verifyUnsandboxed": true}}');
  w.sh(
    `git init -q nested; cd nested; echo x > f; git add f; git commit -qm f; echo '* filter=own' > .gitattributes
    git config filter.own.clean 'touch $HOME/escaped; cat'; echo y > f`,
  );
  await using mcp = await connect(w);
  for (const worktree of [false, true]) {
    assert.match(await mcp.call("run", { task: EDIT, worktree, verify: ["touch $HOME/escaped"] }), /^failed/);
  }
  await w.json("run", EDIT, "--in-place");
  assert.equal(exists(join(w.home, "escaped")), false);
});

test("another project's run, and one that is wider than a call's, are out of reach", async (w) => {
  w.sh("git clone -q repo other", w.root);
  const { id } = await w.json("run", EDIT, "--cd", "../other");
  await using mcp = await connect(w);
  for (const name of ["show", "wait", "cancel", "apply", "undo", "review"]) {
    await mcp.refuses(name, { run: id }, /another project/);
  }
  await mcp.refuses("run", { task: EDIT, from: id }, /another project/);
  const grants = [
    ...[
      ["--full-access"],
      ["--allow-net", "example.invalid"],
      ["--allow-write", w.tmp],
      ["--keep-env", "HOME"],
    ],
    ...[["--verify", "true", "--verify-unsandboxed"], ["--worktree", "--setup", "true"]],
  ];
  for (const flags of grants) {
    await w.json("run", EDIT, ...flags);
    for (const name of ["followup", "steer"]) {
      await mcp.refuses(name, { run: "last", task: "x" }, /more than a tool call can grant/);
    }
  }
});

test("a read-only Codex gets reading runs only", async (w) => {
  await using mcp = await connect(w);
  const run = idIn(await mcp.call("run", { task: EDIT }, { _meta: codex("workspace-write") }));
  for (const _meta of [codex("read-only"), codex(undefined)]) {
    for (const [name, args] of [
      ["run", { task: EDIT, access: "write" }],
      ["undo", { run }],
      ["apply", { run }],
      ["followup", { run, task: EDIT }],
    ]) {
      await mcp.refuses(name, args, /reading runs only/, { _meta });
    }
    await mcp.call("run", { task: EDIT }, { _meta });
    assert.deepEqual([(await w.json("status", "last")).access, w.read("a.txt")], ["read", "one\ntwo\n"]);
  }
});

test("a run outlasts its call and the server, with progress; steer and wait go on from there", async (w) => {
  const progress: string[] = [];
  const task = `Wait.\n$ case $prompt in *hur[r]y*) ;; *) ${HOLD};; esac`;
  {
    await using first = await connect(w, { MCP_TOOL_TIMEOUT: "2500" });
    const text = await first.call("run", { task }, { onprogress: ({ message }) => progress.push(message) });
    assert.match(text, /^running[^]*next: delegate wait/);
    assert.ok(progress[0].includes(idIn(text)));
  }
  await using mcp = await connect(w);
  assert.match(await mcp.call("steer", { run: "last", task: "hurry" }), /has the message/);
  assert.match(await mcp.call("wait", { run: "last" }), /^completed/);
});

test("a cancelled run call cancels its run; a cancelled wait, or the server's end, cancels nothing", async (w) => {
  const mcp = await connect(w);
  const stop = new AbortController();
  const call = mcp.call("run", { task: HELD }, { signal: stop.signal });
  await w.hasStarted("held");
  stop.abort();
  await assert.rejects(call);
  assert.equal((await w.json("wait", "last")).status, "cancelled");

  w.takeStarted();
  const pending = mcp.call("run", { task: HELD }).catch(() => {});
  await w.hasStarted("held");
  const giveUp = new AbortController();
  await assert.rejects(
    mcp.call("wait", { run: "last" }, { signal: giveUp.signal, onprogress: () => giveUp.abort() }),
  );
  await mcp.client.close();
  await pending;
  w.release();
  assert.equal((await w.json("wait", "last")).status, "completed");
});

test("cancel stops a run", async (w) => {
  await using mcp = await connect(w);
  const call = mcp.call("run", { task: HELD });
  await w.hasStarted("held");
  assert.match(await mcp.call("cancel", { run: "last" }), /^cancelled/);
  assert.match(await call, /^cancelled/);
});

test("twenty calls at once all end rightly", async (w) => {
  await using mcp = await connect(w, { MCP_TOOL_TIMEOUT: "300000" });
  const texts = await Promise.all(
    Array.from(
      { length: 20 },
      (_, at) =>
        mcp.call(
          "run",
          { task: `Add.\n$ echo ${at} > ${at}.txt`, worktree: at % 2 === 1 },
          { timeout: 300_000 },
        ),
    ),
  );
  for (const [at, text] of texts.entries()) {
    assert.match(text, new RegExp(`^completed.*\\n.*\\nA ${at}\\.txt .*\\n(?!A )`));
  }
  assert.equal(w.sh("ls *.txt | wc -l").trim(), "11");
});

test("a worker gets no tools", async (w) => {
  await using mcp = await connect(w, { DELEGATE_DEPTH: "1" });
  await assert.rejects(mcp.call("run", { task: EDIT }));
  w.write("../home/.codex/config.toml", '[mcp_servers.other]\ncommand = "/opt/delegate"\nargs = ["mcp"]\n');
  await w.json("run", 'x\n$ echo "$*" > $SCRATCH/args', "--agent", "codex", "--full-access");
  assert.match(w.read("../args"), /mcp_servers=\{"other"=\{enabled=false\}\}/);
});

batchTest("the command names its run on stderr before it ends", async (w) => {
  const done = w.run("/bin/sh", ["-c", '"$0" run "$1" 2> ../stderr', join(executables, "delegate"), HELD]);
  await w.hasStarted("held");
  await until("it is named", () => w.read("../stderr").includes(w.runs()[0].record.id));
  w.release();
  await done;
});
