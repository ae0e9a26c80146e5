// What the policy gives to checks, and how the flags that widen it are resolved.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readJson, Scratch } from "../support/scratch.ts";
import { inEachSandbox, verifying } from "./verify_world.ts";

const passes = ({ checks }) => checks.map(({ exitCode }) => exitCode === 0);

for (const flags of [[], ["--in-place"]]) {
  inEachSandbox(
    `a check keeps the environment and .env, and reads no credentials, with [${flags}]`,
    async (world) => {
      world.write(".gitignore", ".env\n.npmrc\n");
      world.write(".claude/settings.json", '{"permissions":{"deny":["Read(.env)","Read(./private/**)"]}}');
      const hidden = [
        ".npmrc",
        "private/key",
        "../home/.aws/credentials",
        "../home/.ssh/other",
        "../home/.codex/auth.json",
      ];
      const open = [".env", "../home/.ssh/allowed"];
      for (const path of [...hidden, ...open]) world.write(path, "A_TOKEN=quince\n");
      world.env.MY_TOKEN = "medlar";
      const checks = ['test "$MY_TOKEN"', ...[...open, ...hidden].map((path) => `grep -q quince ${path}`)];
      const run = await world.delegate(["--allow-read", open[1], ...flags, ...verifying(...checks)]);
      assert.deepEqual(passes(run), [true, true, true, ...hidden.map(() => false)], run.stdout);
      assert.ok(run.warnings.join().includes(`--allow-read ${world.home}/.aws`), run.stdout);
    },
  );

  inEachSandbox(`a check writes package caches, but not the user's, with [${flags}]`, async (world) => {
    world.write("../home/.cache/uv/kept", "");
    const write = 'cache="${UV_CACHE_DIR:-$HOME/.cache/uv}"; mkdir -p "$cache" && touch "$cache/new"';
    const run = await world.delegate([...flags, ...verifying(write)]);
    assert.deepEqual([passes(run), world.sh("ls ~/.cache/uv")], [[true], "kept\n"], run.stdout);
  });
}

inEachSandbox("a failed check names the variable that the worker did not get", async (world) => {
  Object.assign(world.env, { MY_TOKEN: "quince", KEPT_TOKEN: "medlar", OTHER_TOKEN: "damson" });
  const run = await world.delegate([
    "--keep-env",
    "KEPT_TOKEN",
    ...verifying("echo bad MY_TOKEN KEPT_TOKEN; false"),
  ]);
  assert.deepEqual(run.warnings.join().match(/--keep-env \w+/g), ["--keep-env MY_TOKEN"]);
});

inEachSandbox("registries stands for those of the project's tools, as they are configured", async (world) => {
  world.write("web/package.json", "{}");
  world.write(".npmrc", "@corp:registry=https://npm.corp.invalid/\n; registry=https://old.invalid/\n");
  await world.delegate(["--allow-net", "registries"]);
  const record = world.sh("ls ~/.local/state/delegate/runs/*/*/run.json").trim();
  const hosts = readJson(record).request.allowNet;
  const asked = ["registry.npmjs.org", "npm.corp.invalid", "old.invalid", "pypi.org", "registries"];
  assert.deepEqual(asked.filter((host) => hosts.includes(host)), asked.slice(0, 2));
  const missing = await world.run("delegate", ["run", "Fix.", "--allow-read", join(world.home, "missing")]);
  assert.match(missing.stderr, /--allow-read .* does not exist/);
});

Deno.test("a CLI that fails inside a worker names the flags for the run above", async () => {
  await using world = new Scratch();
  world.worker("codex", "echo 'Error: 401 Unauthorized' >&2; exit 1");
  const login = world.write("../home/.codex/auth.json", "{}");
  const { stdout } = await world.run("delegate", ["run", "Fix.", "--json"], { env: { DELEGATE_DEPTH: "1" } });
  const { message } = JSON.parse(stdout).error;
  assert.match(message, /--allow-net api\.openai\.com/);
  assert.ok(message.includes(`--allow-read ${login} --allow-write ${world.home}/.codex`), message);
});
