// A run on the real Codex and a scripted model, against the bare CLI.
import assert from "node:assert/strict";
import { REPORTED } from "../../real/world.ts";
import { ModelServer } from "../../support/model_server.ts";
import { useRealCli } from "../../support/real_clis.ts";
import type { Row } from "../row.ts";

export const rows: Row[] = [{
  name: "delegate run on the real Codex, over the bare CLI",
  budget: { timesFloor: 1.3 },
  rounds: 11,
  async prepare({ scratch, script, held }) {
    const model = held.use(new ModelServer([REPORTED]));
    const codex = await useRealCli(scratch, "codex", model);
    const shared = {
      env: { MOCK_API_KEY: scratch.env.MOCK_API_KEY },
      reset: () => void (model.script = [REPORTED]),
    };
    return {
      ...shared,
      argv: [script("delegate", "delegate"), "run", "Say done.", "--agent", "codex"],
      check: (stdout) => assert.match(stdout, /^completed/),
      floor: {
        ...shared,
        argv: [codex, "exec", "--json", "-s", "workspace-write", "Say done."],
        check: (stdout) => assert.match(stdout, /turn\.completed/),
      },
    };
  },
}];
