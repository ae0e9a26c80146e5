import assert from "node:assert/strict";
import { bundle } from "../../tools/bundle.ts";
import { deno } from "../../tools/checkout.ts";
import { launcherText } from "../../src/install/launcher.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("a part runs only when it is imported, and still loads after an upgrade has removed it", async () => {
  await using s = new Scratch();
  s.write("shared.ts", "export const seen = [];");
  s.write("late.ts", 'import { seen } from "./shared.ts"; seen.push("late");');
  const source = s.write(
    "main.ts",
    `import { seen } from "./shared.ts";
    Deno.removeSync(import.meta.dirname, { recursive: true });
    seen.push("main");
    await import("./late.ts");
    console.log(seen.join());`,
  );
  const files = await bundle(source, "main.mjs", true);
  assert.doesNotMatch(files["main.mjs"], /"late"/);
  s.write("package.json", '{"type": "commonjs"}');
  for (const [name, text] of Object.entries(files)) s.write(`lib/${name}`, text);
  const { stdout, stderr } = await s.run(
    s.write("go", launcherText("lib/main.mjs", [Deno.execPath()]), 0o755),
  );
  assert.equal(stdout, "main,late\n", stderr);
});

Deno.test("a script's argument is not taken for a command of delegate", async () => {
  await using s = new Scratch();
  const env = { DELEGATE_SCRIPT: "/skill/scripts/relay.mjs" };
  const { stderr } = await s.run("delegate", ["status", "--implementer", "claude"], { env });
  assert.match(stderr, /^relay: unknown option: status/);
});

// Deno's minifier inlines a `using` that only the next statement reads, once, and so never disposes of it.
Deno.test("minifying drops no `using`; where it does, read that variable twice or later", async () => {
  await using s = new Scratch();
  const [source, plain] = ["src/bin/delegate.ts", s.write("plain.js", "")];
  await deno(["bundle", "--platform=browser", "--external=node:*", "--output", plain, source]);
  const count = (text) => text.match(/\busing [\w$]+ ?=/g).length;
  assert.equal(count((await bundle(source, "small.mjs", false))["small.mjs"]), count(s.read("plain.js")));
});
