// The real Claude Code and Codex as callers: of the MCP server, of the plugin, and of the skill.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { executables, exists } from "../support/scratch.ts";
import { bothWorld, DONE, REPORTED } from "./world.ts";

const test = needs(CLAUDE_SANDBOX);
const SANDBOXED = { sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } };

/** A world in which `cli` calls, from inside its sandbox, and the other works. */
async function callerWorld(cli, server = "delegate") {
  const w = await bothWorld();
  const { scratch } = w;
  const isClaude = cli === "claude";
  const [caller, worker] = isClaude ? [w.model, w.other] : [w.other, w.model];
  scratch.write("../home/.claude/settings.json", JSON.stringify(SANDBOXED));
  return {
    ...w,
    caller,
    worker,
    agent: isClaude ? "codex" : "claude",
    tool: (tool, input) =>
      isClaude ? { tool: `mcp__${server}__${tool}`, input } : { tool, namespace: "mcp__delegate", input },
    /** Has the caller take these turns, and gives what its tools answered. */
    async calls(turns, flags = isClaude ? [] : ["-s", "workspace-write"]) {
      // Codex does not wait long for a server before it asks its model, and takes it in once it has started.
      const onceReady = ({ text }) => {
        if (isClaude || text.includes("second opinion")) return caller.script.shift();
        caller.script.unshift(onceReady);
        return { shell: "sleep 0.2" };
      };
      caller.script = [onceReady, ...turns, DONE];
      const { code, stderr } = await scratch.run(
        join(scratch.bin, cli),
        [isClaude ? "-p" : "exec", ...flags],
        { stdin: "Delegate it." },
      );
      assert.equal(code, 0, stderr);
      return caller.toolResults.slice(-turns.length).map((text) => text.replaceAll("\\n", "\n"));
    },
  };
}

for (const cli of ["claude", "codex"]) {
  test(`real ${cli} delegates through MCP: a plain run, a worktree run, and one that outlasts a call`, async () => {
    await using w = await callerWorld(cli);
    const { scratch, agent, tool } = w;
    const config = "../home/.codex/config.toml";
    scratch.write(config, `${scratch.read(config)}[projects."${scratch.repo}"]\ntrust_level = "trusted"\n`);
    assert.deepEqual((await w.delegate(["install", "--mcp"])).warnings, []);
    w.worker.script = [{ shell: "echo b > b.txt" }, REPORTED, { shell: "echo c > c.txt" }, REPORTED];
    const answers = await w.calls([
      tool("run", { task: "Add b.", agent, verify: ["test -e b.txt"] }),
      tool("run", { task: "Add c.", agent, worktree: true }),
      tool("apply", { run: "last" }),
    ]);
    assert.match(answers[0], /completed[^]*A b\.txt[^]*check passed/);
    assert.match(answers[1], /completed[^]*not in the checkout/);
    assert.equal(scratch.read("c.txt"), "c\n");
    assert.doesNotMatch(w.worker.requests[0].text, /mcp__delegate|second opinion/);

    scratch.env.MCP_TOOL_TIMEOUT = "10000";
    scratch.write(".codex/config.toml", `${scratch.read(".codex/config.toml")}tool_timeout_sec = 10\n`);
    const { promise: waited, resolve } = Promise.withResolvers();
    w.worker.script = [() => waited.then(() => REPORTED)];
    const later = await w.calls([
      tool("run", { task: "Take your time.", agent }),
      async () => (resolve(0), await w.delegate(["wait", "last"]), tool("wait", { run: "last" })),
    ]);
    assert.match(later.join(), /running[^]*delegate wait[^]*completed/);
  });

  test(`real ${cli} installs the plugin from a fresh clone, and delegates with only Node`, async () => {
    await using w = await callerWorld(cli, "plugin_delegate_delegate");
    const { scratch, agent, tool } = w;
    const checkout = join(import.meta.dirname!, "../..");
    scratch.sh(
      `mkdir clone; (cd ${checkout}; git -c safe.directory='*' ls-files -coz --exclude-standard | xargs -0 tar c --ignore-failed-read) | tar x -C clone`,
      scratch.root,
    );
    // This npx stands in for the download of Deno, and this cache for that of the libraries.
    scratch.write(
      "../bin/npx",
      `#!/bin/sh\n[ "$1 $2" = "-y deno@${Deno.version.deno}" ] && shift 2 && exec ${Deno.execPath()} "$@"\n`,
      0o755,
    );
    scratch.env.DENO_DIR = JSON.parse((await scratch.deno(["info", "--json"])).stdout).denoDir;
    // With plugins on, Codex looks for its own catalogue. The model's server takes that, and refuses it.
    Object.assign(scratch.env, { HTTPS_PROXY: w.caller.url, NO_PROXY: "127.0.0.1" });
    if (cli === "codex") scratch.sh("sed -i /features.plugins/d $HOME/.codex/config.toml");
    scratch.sh(
      `${cli} plugin marketplace add ../clone; ${cli} plugin ${
        cli === "claude" ? "install" : "add"
      } delegate@delegate`,
    );
    w.worker.script = [{ shell: "echo b > b.txt" }, REPORTED];
    const flags = cli === "claude" ? ["--allowedTools", "mcp__plugin_delegate_delegate"] : undefined;
    assert.match(
      (await w.calls([tool("run", { task: "Add b.", agent })], flags))[0],
      /completed[^]*A b\.txt/,
    );
    assert.match(w.caller.requests[0].text, /delegate:delegate/);
    assert.doesNotMatch(w.caller.requests[0].text, /delegate-chore/);
    assert.doesNotMatch(w.worker.requests[0].text, /second opinion/);
    assert.match(scratch.sh("bash ../clone/plugin/skills/delegate/scripts/delegate.sh status"), /completed/);
  });
}

test("real codex in its read-only sandbox gets reading runs only, and as a worker gets no server", async () => {
  await using w = await callerWorld("codex");
  await w.delegate(["install", "--mcp", "--global"]);
  w.worker.script = [{ shell: "touch b.txt" }, REPORTED];
  const answers = await w.calls(
    [w.tool("run", { task: "Add b." }), w.tool("undo", { run: "last" })],
    ["-s", "read-only"],
  );
  assert.match(answers.join(), /completed[^]*reading runs only/);
  assert.equal(exists(join(w.scratch.repo, "b.txt")), false);
  assert.match(w.caller.requests.at(-1)!.text, /second opinion/);
  w.caller.script = [REPORTED];
  assert.equal((await w.delegate(["run", "Work.", "--agent", "codex", "--full-access"])).status, "completed");
  assert.doesNotMatch(w.caller.requests.at(-1)!.text, /second opinion/);
});

test("real claude runs the skill's commands after one approval, but none that widens the policy", async () => {
  await using w = await callerWorld("claude");
  w.scratch.write("../home/.claude/settings.json", "{}");
  await w.delegate(["install", "delegate", "--allow"]);
  w.worker.script = [{ shell: "echo b > b.txt" }, REPORTED];
  const commands = [
    "run 'Goal: add b. Scope: b.txt' --agent codex",
    "status last",
    "diff last",
    "run x --full-access",
    "lanes trust",
  ];
  const answers = await w.calls(
    commands.map((command) => ({ shell: `bash .claude/skills/delegate/scripts/delegate.sh ${command}` })),
    ["--permission-mode", "dontAsk"],
  );
  assert.match(answers.slice(0, 3).join(), /completed[^]*completed[^]*\+b/);
  for (const answer of answers.slice(3)) assert.match(answer, /denied|approv|permission/i);
});

test("real claude's own sandbox is named as the cause, with the fix", async () => {
  await using w = await callerWorld("claude");
  const run = `${join(executables, "delegate")} run x --agent codex --stall-timeout 3s`;
  const answers = await w.calls(
    [{ shell: run }, { shell: `${run} --verify true` }],
    ["--allowedTools", "Bash"],
  );
  for (const answer of answers) assert.match(answer, /Claude Code's sandbox.*install --mcp/);
});
