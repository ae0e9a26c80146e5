import assert from "node:assert/strict";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dirname!, "../src");

/** A folder imports only from earlier rows. The front doors share a row, so none imports another. */
const LAYERS = [
  ["system"],
  ["agents", "workspace", "sandbox", "markdown"],
  ["store"],
  ["config"],
  ["engine"],
  ["panes", "install"],
  ["doctor"],
  ["protocol", "relay", "commands"],
  ["bin", "build"],
];

const files = Array.from(
  new TextDecoder().decode(
    new Deno.Command("find", { args: [".", "-name", "*.ts"], cwd: SOURCE }).outputSync().stdout,
  )
    .matchAll(/^\.\/(.+)$/gm),
  ([, path]) => ({ path, folder: path.split("/")[0], text: Deno.readTextFileSync(join(SOURCE, path)) }),
);
const layerOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

Deno.test("imports point one way", () => {
  assert.deepEqual(new Set(files.map(({ folder }) => folder)), new Set(LAYERS.flat()));
  const wrong = files.flatMap(({ path, folder, text }) =>
    Array.from(
      text.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g),
      ([, target]) => join(dirname(path), target),
    )
      .filter((target) =>
        !target.startsWith(`${folder}/`) && layerOf(target.split("/")[0]) >= layerOf(folder)
      )
      .map((target) => `${path} imports ${target}`)
  );
  assert.deepEqual(wrong, []);
});

Deno.test("only entrypoints touch the arguments and the exit", () => {
  const touching = files.filter(({ folder, text }) =>
    !["bin", "build"].includes(folder) && /Deno\.(args|exit)\b/.test(text)
  );
  assert.deepEqual(touching.map(({ path }) => path), []);
});
