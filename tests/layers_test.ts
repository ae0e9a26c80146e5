import assert from "node:assert/strict";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dirname!, "../src");

/** A part imports only from earlier rows. */
const LAYERS = [
  ["system"],
  ["process", "markdown"],
  ["workspace"],
  ["confine"],
  ["agents"],
  ["store"],
  ["config"],
  ["engine"],
  ["runs", "panes", "install"],
  ["batch", "doctor"],
  ["supervise.ts"],
  ["mod.ts"],
  ["doors"],
  ["bin"],
];

const files = Array.from(
  new TextDecoder().decode(
    new Deno.Command("find", { args: [".", "-name", "*.ts"], cwd: SOURCE }).outputSync().stdout,
  )
    .matchAll(/^\.\/(.+)$/gm),
  ([, path]) => {
    const text = Deno.readTextFileSync(join(SOURCE, path));
    const targets = (pattern) =>
      Array.from(text.matchAll(pattern), ([, target]) => join(dirname(path), target));
    const loaded = targets(/from "(\.[^"]+\.ts)"/g);
    return {
      path,
      part: path.split("/")[0],
      text,
      loaded,
      imports: [...loaded, ...targets(/import\("(\.[^"]+\.ts)"/g)],
    };
  },
);
const layerOf = (path) => LAYERS.findIndex((row) => row.includes(path.split("/")[0]));
const pathsOf = (some) => some.map(({ path }) => path);

Deno.test("imports point one way", () => {
  assert.deepEqual(new Set(files.map(({ part }) => part)), new Set(LAYERS.flat()));
  const wrong = files.flatMap(({ path, part, imports }) =>
    imports.filter((target) => !target.startsWith(`${part}/`) && layerOf(target) >= layerOf(path))
      .map((target) => `${path} imports ${target}`)
  );
  assert.deepEqual(wrong, []);
});

Deno.test("a door imports only the library's entry, formatting helpers and its own files", () => {
  const wrong = files.filter(({ part }) => part === "doors").flatMap(({ path, imports }) => {
    const allowed = ["mod.ts", "system/", "markdown/", `doors/${path.split("/")[1]}/`];
    // The server is one of the commands, and answers with the others' text.
    if (/^doors\/(mcp\/|cli\/table)/.test(path)) allowed.push("doors/cli/", "doors/mcp/");
    return imports.filter((target) => !allowed.some((start) => target.startsWith(start))).map((target) =>
      `${path} imports ${target}`
    );
  });
  assert.deepEqual(wrong, []);
});

Deno.test("no files import each other in a circle", () => {
  const left = new Map(files.map(({ path, loaded }) => [path, loaded]));
  for (let size = -1; size !== left.size;) {
    size = left.size;
    const imported = new Set([...left.values()].flat());
    for (const [path, loaded] of left) {
      if (!imported.has(path) || !loaded.some((target) => left.has(target))) left.delete(path);
    }
  }
  assert.deepEqual([...left.keys()], []);
});

Deno.test("agents know no door", () => {
  assert.deepEqual(pathsOf(files.filter(({ part, text }) => part === "agents" && /relay/i.test(text))), []);
});

Deno.test("only entrypoints touch the arguments and the exit", () => {
  assert.deepEqual(
    pathsOf(files.filter(({ part, text }) => part !== "bin" && /Deno\.(args|exit)\b/.test(text))),
    [],
  );
});

Deno.test("the library is given its directory and its environment", () => {
  const reading = files.filter(({ part, text }) =>
    !["system", "panes"].includes(part) && /Deno\.(env|cwd)\b|processContext/.test(text)
  );
  assert.deepEqual(pathsOf(reading), []);
});
