// What the real Claude Code leaves in a checkout when it is killed during a command.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { realWorld } from "./world.ts";

for (const victim of ["we are", "it is"]) {
  needs(CLAUDE_SANDBOX)(`real claude: in place, no placeholder stays when ${victim} killed`, async () => {
    await using world = await realWorld("claude", [{ shell: "rm notes.txt; echo > ready; sleep 60" }]);
    const { scratch } = world;
    scratch.write("notes.txt", "mine\n");
    scratch.sh(": > .keep; chmod 444 .keep");
    const { child, done } = scratch.start("delegate", ["run", "Do it.", "--in-place"]);
    await until("the command runs", () => exists(join(scratch.repo, "ready")));
    const left = () => scratch.sh("git status --porcelain --untracked-files=all --ignored");
    assert.match(left(), /\.bashrc/);
    if (victim === "we are") child.kill("SIGKILL");
    else scratch.sh(`kill -s KILL $(pgrep -P ${child.pid} | grep -vx "$(pgrep -P ${child.pid} -x sh)")`);
    await done;
    await until("the placeholders are gone", () => left() === "?? .keep\n?? ready\n");
    assert.equal((await world.delegate(["undo", "last"])).code, 0);
    assert.equal(left(), "?? .keep\n?? notes.txt\n");
  });
}
