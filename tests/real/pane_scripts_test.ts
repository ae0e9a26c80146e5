// The five-script flow on the real OpenCode and Gemini interfaces, and the skill as Claude Code sees it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../src/system/text.ts";
import { PaneWorld, test } from "../panes/world.ts";
import { ModelServer } from "../support/model_server.ts";
import { useRealCli } from "../support/real_clis.ts";
import { Scratch } from "../support/scratch.ts";

const CLIS = [
  ["opencode", "opencode", "Ask anything"],
  ["gemini", "gemini --skip-trust --yolo -m gemini-3.8-flash", "Type your message"],
];

for (const [cli, command, keyword] of CLIS) {
  test(`${cli} takes a multi-line task through the five scripts`, async () => {
    await using model = new ModelServer();
    await using world = new PaneWorld();
    await useRealCli(world, cli, model);
    // Both CLIs ask before they write outside the project.
    world.env.TMPDIR = join(world.repo, "tmp");
    await world.run("delegate", ["install", "tmux-ai", "--dir", "."]);
    async function call(name, ...args) {
      const { code, stdout, stderr } = await world.run(
        join(world.repo, `.agents/skills/tmux-ai/scripts/${name}.sh`),
        args,
      );
      assert.equal(code, 0, `${stderr}\n${world.screen("%1")}`);
      return stdout;
    }
    const [pane, dir] = (await call("spawn", world.main)).split("\n");
    const env = Object.entries(world.env).filter(([name]) => !name.startsWith("TM"));
    world.write("../env", env.map(([name, value]) => `export ${name}=${shellWord(value)}\n`).join(""));
    model.script = [{ shell: `echo Reported. > ${dir}/output.md; touch ${dir}/done` }, { text: "Finished." }];

    await call("send", pane, `. ../env && ${command}`);
    await call("wait-ready", pane, keyword, "120", "0.2", "1");
    const task = `- First line;\n\nWrite ${dir}/output.md,\nthen touch ${dir}/done;`;
    await call("send", pane, task);
    assert.deepEqual(await world.notices(1), [`[AI_DONE] ${dir}`]);
    assert.ok(model.requests[0].text.includes(JSON.stringify(task).slice(1, -1)));
    assert.equal(await call("pane", "result", dir), "Reported.\n");
    await world.shows(pane, /Finished\./);
    assert.match(await call("read", pane), /Finished\./);
    model.script = [{ text: "Again." }];
    await call("send", pane, "A second task");
    await world.shows(pane, /Again\./);
    assert.equal(model.requests.length, 3);
  });
}

Deno.test("Claude Code offers its model our other skills, but not tmux-ai", async () => {
  await using model = new ModelServer([{ text: "Hello." }]);
  await using scratch = new Scratch();
  const claude = await useRealCli(scratch, "claude", model);
  await scratch.run("delegate", ["install", "tmux-ai", "codex-delegate", "--dir", "."]);
  const { stdout } = await scratch.run(claude, ["-p", "--output-format", "stream-json", "--verbose"], {
    stdin: "Hi",
  });
  const init = stdout.trim().split("\n").map((line) => JSON.parse(line)).find(({ subtype }) =>
    subtype === "init"
  );
  assert.ok(init.slash_commands.includes("tmux-ai"));
  assert.match(model.requests[0].text, /codex-delegate/);
  assert.doesNotMatch(model.requests[0].text, /tmux-ai/);
});
