// The GitHub workflows, and those that the manual offers, as far as they can be checked away from GitHub.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { checkout } from "../../tools/checkout.ts";
import { targets } from "../../tools/compile.ts";
import { listNames } from "../../src/system/files.ts";
import { installed, needs } from "../support/programs.ts";
import { executables, exists, readText, Scratch } from "../support/scratch.ts";
import { PROGRAMS, ReaderWorld } from "./world.ts";

const dir = join(checkout, ".github/workflows");
const examples = ["task", "batch"].map((name) => readText(join(checkout, `docs/workflows/${name}.yml`)));
const workflows = [...listNames(dir).map((name) => readText(join(dir, name))), ...examples];
const [oneTask, batch] = examples.map((text) => parse(text).jobs);
const actionlint = installed("actionlint");

Deno.test(
  `workflows: actionlint passes${actionlint ? "" : " (needs actionlint)"}`,
  { ignore: !actionlint },
  async () => {
    await using s = new Scratch();
    const files = workflows.map((text, at) => s.write(`${at}.yml`, text));
    const { code, stdout, stderr } = await s.run(actionlint!, files);
    assert.equal(code, 0, stdout + stderr);
  },
);

Deno.test("workflows: no expression becomes shell code, and a release has every target", () => {
  const steps = workflows.flatMap((text) => Object.values(parse(text).jobs)).flatMap(({ steps }) => steps);
  assert.deepEqual(steps.filter(({ run }) => run?.includes("${{")), []);
  assert.deepEqual(parse(readText(join(dir, "release.yml"))).jobs.build.strategy.matrix.target, targets);
});

/** A runner that has no Delegate, and a `curl` whose download starts the one under test. */
class Runner extends ReaderWorld {
  temp = join(this.root, "runner");
  values = { "secrets.ANTHROPIC_API_KEY": "dummy", "vars.DELEGATE_URL": join(this.root, "download") };

  constructor() {
    super();
    this.env.PATH = `${this.bin}:${this.system}`;
    Object.assign(this.env, { RUNNER_TEMP: this.temp, GITHUB_PATH: this.write("../runner/path", "") });
    this.write("../download", `#!/bin/sh\nexec "${executables}/delegate" "$@"\n`);
    this.values["vars.DELEGATE_SHA256"] = this.sh("sha256sum ../download").split(" ")[0];
    this.program("curl", 'while [ "$1" != --output ]; do shift; done; mkdir -p "${2%/*}"; cp "$3" "$2"');
  }

  /** Runs a job's steps that have an `id`. */
  async job({ steps }, values = {}) {
    for (const step of steps.filter(({ id }) => id)) {
      const given = { ...this.values, ...values };
      const env = Object.entries<string>(step.env ?? {}).map((
        [name, text],
      ) => [name, given[text.slice(4, -3)]]);
      const PATH = this.read("../runner/path").replaceAll("\n", ":") + this.env.PATH;
      await this.follows(step.run, { env: { ...Object.fromEntries(env), PATH } });
    }
  }
}

const test = needs([...PROGRAMS, "sha256sum"]);

test("workflows: the one-task example checks its download, keeps the task as text, and leaves a patch", async () => {
  await using w = new Runner();
  await assert.rejects(w.job(oneTask.task, { "vars.DELEGATE_SHA256": "0".repeat(64) }), /did NOT match/);
  const task = '--help me with "$(touch quoted)"';
  await w.job(oneTask.task, { "inputs.task": task });
  assert(w.read("../runner/task.patch").includes(task));
  assert(!exists(join(w.repo, "quoted")));
});

test("workflows: the batch example's shares join into one patch, even if one is empty", async () => {
  await using w = new Runner();
  w.write(
    "tasks.yaml",
    `tasks:\n${[..."abc"].map((id) => `  - { id: ${id}, brief: Task ${id}. }\n`).join("")}`,
  );
  w.sh("git add . && git commit -qm tasks");
  for (const index of batch.share.strategy.matrix.index) {
    await w.job(batch.share, { "matrix.index": `${index}` });
  }
  await w.job(batch.collect);
  assert.deepEqual(w.read("../runner/batch.patch").match(/Task \w\./g)!.sort(), [
    "Task a.",
    "Task b.",
    "Task c.",
  ]);
});
