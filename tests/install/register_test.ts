// `install --mcp`, and what installing does to a project's own tools.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "smol-toml";
import { fetchPackages } from "../support/real_clis.ts";
import { executables, exists, Scratch } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";

const CODEX = "../home/.codex/config.toml";

function test(name, body) {
  Deno.test(`register: ${name}`, async () => {
    await using w = new Scratch();
    for (const cli of ["claude", "codex"]) w.worker(cli, "");
    await body(w, async (...args) => {
      const { code, stdout, stderr } = await w.run("delegate", args);
      assert.equal(code, 0, stdout + stderr);
      return stdout;
    });
  });
}

test(
  "in a project it names variables and never holds a value, and uninstall leaves nothing",
  async (w, ok) => {
    w.env.MY_GATEWAY_KEY = w.env.ANTHROPIC_API_KEY = "key-4b7d1e9a";
    w.write(CODEX, 'model_provider = "own"\n[model_providers.own]\nenv_key = "MY_GATEWAY_KEY"\n');
    Deno.symlinkSync(join(executables, "delegate"), join(w.bin, "delegate"));
    const before = tree(w.repo);
    assert.match(await ok("install", "--mcp"), /only once you trust it/);
    assert.deepEqual(JSON.parse(w.read(".mcp.json")), {
      mcpServers: { delegate: { command: "delegate", args: ["mcp"] } },
    });
    assert.deepEqual(JSON.parse(w.read(".claude/settings.local.json")).permissions.allow, ["mcp__delegate"]);
    const { env_vars } = parse(w.read(".codex/config.toml")).mcp_servers.delegate;
    assert.ok(["MY_GATEWAY_KEY", "ANTHROPIC_API_KEY"].every((name) => env_vars.includes(name)));
    assert.equal(w.sh("grep -rl key-4b7d . || true"), "");
    assert.doesNotMatch(await ok("install", "--mcp"), /Changed/);
    const doctor = async () => JSON.parse((await w.run("delegate", ["doctor", "--json"])).stdout);
    assert.deepEqual((await doctor()).mcp.map(({ caller, starts }) => [caller, starts]), [
      ["claude", true],
      ["codex", true],
    ]);
    Deno.removeSync(join(w.bin, "delegate"));
    assert.ok((await doctor()).findings.some(({ id, level }) => id === "mcp.claude" && level === "problem"));
    await ok("install", "delegate", "--allow");
    await ok("uninstall");
    assert.deepEqual(tree(w.repo), before);
  },
);

test("the rest of each file stays, byte for byte, however it was saved", async (w, ok) => {
  const parts = [
    '# mine\nmodel = "x"',
    '[mcp_servers.other]\ncommand = "o" # kept',
    "\n# note\n[a]\nb = [\n  [1],\n]",
  ];
  const saved = fc.record({
    toml: fc.subarray(parts, { minLength: 1 }),
    eol: fc.constantFrom("\n", "\r\n"),
    bom: fc.constantFrom("", "\ufeff"),
    end: fc.boolean(),
    indent: fc.constantFrom("\t", 2, 4),
  });
  await fc.assert(
    fc.asyncProperty(saved, async ({ toml, eol, bom, end, indent }) => {
      const save = (path, text) => w.write(path, `${bom}${text}${end ? "\n" : ""}`.replaceAll("\n", eol));
      save(CODEX, toml.join("\n"));
      save(
        "../home/.claude.json",
        JSON.stringify({ z: 1, mcpServers: { other: { command: "o" } } }, null, indent),
      );
      save(
        "../home/.claude/settings.json",
        JSON.stringify({ permissions: { deny: [] }, model: "x" }, null, indent),
      );
      const before = w.sh("cksum .claude.json .claude/* .codex/*", w.home);
      await ok("install", "--mcp", "--global");
      assert.equal(parse(w.read(CODEX).trim()).mcp_servers.delegate.args[0], "mcp");
      await ok("uninstall", "--mcp", "--global");
      assert.equal(w.sh("cksum .claude.json .claude/* .codex/*", w.home), before);
    }),
    { seed: 16, numRuns: 10, endOnFailure: true },
  );
});

test("an upgrade keeps the user's keys, and the tables that Codex added since", async (w, ok) => {
  await ok("install", "--mcp", "--global");
  const later = '\n# theirs\n[projects."/p"]\ntrust_level = "trusted"\n';
  w.write(CODEX, `${w.read(CODEX)}tool_timeout_sec = 900\n${later}`);
  w.env.AWS_SESSION_TOKEN = "x";
  await ok("install", "--mcp", "--global");
  const { tool_timeout_sec, env_vars } = parse(w.read(CODEX)).mcp_servers.delegate;
  assert.deepEqual([tool_timeout_sec, env_vars.at(-1)], [900, "AWS_SESSION_TOKEN"]);
  await ok("uninstall", "--global");
  assert.equal(w.read(CODEX).trim(), later.trim());
});

test("a file that cannot be edited safely, or another's server, stops all of it", async (w) => {
  const cases = [
    [".codex/config.toml", "[broken", /line 1/],
    [".codex/config.toml", 'mcp_servers = { other = { command = "o" } }\n', /table of its own/],
    [".mcp.json", "{,}", /no valid JSON/],
    [".mcp.json", '{"mcpServers": {"delegate": {"command": "theirs"}}}', /another server/],
  ];
  for (const [path, text, pattern] of cases) {
    const file = w.write(path, text);
    const before = tree(w.repo);
    const { code, stderr } = await w.run("delegate", ["install", "--mcp"]);
    assert.match(stderr, pattern);
    await w.run("delegate", ["uninstall"]);
    assert.deepEqual([code, tree(w.repo)], [1, before]);
    Deno.removeSync(file);
  }
  Deno.symlinkSync(w.write("../home/elsewhere.json", "{}"), join(w.repo, ".mcp.json"));
  assert.match((await w.run("delegate", ["install", "--mcp"])).stderr, /leads out of/);
});

test("only what a CLI can serve is installed, marked as generated", async (w, ok) => {
  await ok("install");
  assert.deepEqual(
    ["x-research", "imagegen"].map((name) => exists(join(w.repo, `.claude/skills/delegate-${name}`))),
    [false, true],
  );
  const marks = w.sh("git ls-files -o --exclude-standard | git check-attr --stdin linguist-generated");
  assert.deepEqual(marks.trim().split("\n").filter((line) => !line.endsWith(": set")), []);
});

for (const eslint of ["eslint@10", "eslint@9"]) {
  test(`our files pass a project's ${eslint}, Prettier and tsc`, async (w, ok) => {
    const tools = await fetchPackages(
      eslint,
      eslint.replace("eslint", "@eslint/js"),
      "prettier@3",
      "typescript@7",
    );
    w.write(
      "eslint.config.mjs",
      `import js from "${tools}/@eslint/js/src/index.js";\n\nexport default [js.configs.recommended];\n`,
    );
    w.write(
      "tsconfig.json",
      '{ "compilerOptions": { "allowJs": true, "checkJs": true, "noEmit": true }, "exclude": ["*.mjs"] }\n',
    );
    w.write("own.ts", "export const one = 1;\n");
    w.write("Makefile", "test:\n");
    w.write(".prettierrc", '{ "singleQuote": true, "proseWrap": "always" }\n');
    // Prettier reads every file whole, which for compiled executables takes minutes.
    if (Deno.env.has("DELEGATE_TEST_BIN")) {
      w.write(".prettierignore", "**/skills/*/scripts/*\n!**/skills/*/scripts/*.*\n");
    }
    w.sh(`${tools}/.bin/prettier --write .`);
    await ok("install", "--all", "--mcp", "--allow");
    await ok("init", "--yes");
    w.sh(
      `${tools}/.bin/eslint --max-warnings 0 . >&2; ${tools}/.bin/prettier --check . >&2; ${tools}/.bin/tsc >&2`,
    );
  });
}
