// `pane run` on the interface of a CLI that has no turn-end hook, whose worker reports through files.
import assert from "node:assert/strict";
import { join } from "node:path";
import { PaneWorld, test } from "../panes/world.ts";
import { ModelServer } from "../support/model_server.ts";
import { useRealCli } from "../support/real_clis.ts";
import { readText } from "../support/scratch.ts";
import type { Row } from "./suite.ts";

/** Registers a writing and a reading task. `seesFailure` says that a failed request is read from the screen. */
export function testPane({ key, model: modelName }: Row, { seesFailure = false } = {}) {
  for (const [flags, changed] of [[[], "?? b.txt\n"], [["--read-only"], ""]] as const) {
    test(`${key} in a pane reports, with no shell and ${changed ? "an" : "no"} edit`, async () => {
      await using model = new ModelServer();
      await using world = new PaneWorld();
      await useRealCli(world, key, model);
      const writes = (name, content) => ({ text }) => ({
        write: join(/write your report to (\S+)\/output\.md/.exec(text)![1], name),
        content,
      });
      model.script = [
        { write: join(world.repo, "b.txt"), content: "hi\n" },
        { shell: "touch shell.txt" },
        writes("output.md", "Reported.\n"),
        writes("done", ""),
        { text: "Finished." },
      ];
      const { pane, dir } = await world.session(
        "run",
        "--agent",
        key,
        "--model",
        modelName!,
        ...flags,
        "!Do it",
      );
      await world.shows(pane, /Finished\./);
      assert.deepEqual(await world.notices(1), [`[AI_DONE] ${dir}`]);
      assert.deepEqual(
        [await world.ok("result", dir), world.sh("git status --short")],
        ["Reported.\n", changed],
      );
      if (!seesFailure || !changed) return;
      model.script = [{ status: 400, message: "scripted refusal" }];
      await world.ok("send", pane, "A second task");
      assert.equal((await world.notices(2))[1], `[AI_FAILED] ${dir}`);
      assert.match(readText(join(dir, "failed")), /scripted refusal/);
    });
  }
}
