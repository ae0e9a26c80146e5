import assert from "node:assert/strict";
import fc from "fast-check";
import { dirname, join } from "node:path";
import { exists, Scratch } from "../support/scratch.ts";
import { observe, porcelain, stored } from "./observe.ts";

const path = fc.constantFrom(
  "a.txt",
  "d",
  "d/f",
  "d/e/g",
  "d.x",
  "s p",
  'q"\\',
  "n\nl",
  "日本/語",
  "-x",
  "\ufeffb",
);
const content = fc.oneof(
  fc.constantFrom("", "one\n", "two\n", "a\r\nb\r\n", "no end").map((text) => new TextEncoder().encode(text)),
  fc.uint8Array({ maxLength: 40 }),
);
const action = fc.constantFrom(
  "write",
  "write",
  "write",
  "remove",
  "link",
  "chmod",
  "move",
  "stage",
  "commit",
);
const steps = fc.array(fc.record({ action, path, other: path, content }), { maxLength: 8, size: "max" });

function tree(root, prefix = "", files = new Map()) {
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(join(root, prefix))) {
    const full = join(root, prefix, name);
    if (name === ".git") continue;
    if (isDirectory) tree(root, `${prefix}${name}/`, files);
    else if (isSymlink) files.set(prefix + name, { kind: "link", bytes: Deno.readLinkSync(full) });
    else {
      const kind = Deno.statSync(full).mode & 0o100 ? "program" : "file";
      files.set(prefix + name, { kind, bytes: String.fromCharCode(...Deno.readFileSync(full)) });
    }
  }
  return files;
}

function play(world, script) {
  for (const { action, path, other, content } of script) {
    if (action === "stage") world.sh("git add -A");
    else if (action === "commit") world.sh("git add -A; git commit -q --allow-empty -m next");
    else {
      const files = tree(world.repo);
      const full = join(world.repo, path);
      const isFile = files.has(path) && files.get(path).kind !== "link";
      if (action === "chmod") {
        if (isFile) Deno.chmodSync(full, Deno.statSync(full).mode ^ 0o111);
        continue;
      }
      if (action === "move" && (!files.has(other) || path[0] === other[0])) continue;
      for (const name of files.keys()) {
        if (path.startsWith(`${name}/`)) Deno.removeSync(join(world.repo, name));
      }
      if (exists(full) && !(isFile && action === "write")) Deno.removeSync(full, { recursive: true });
      Deno.mkdirSync(dirname(full), { recursive: true });
      if (action === "write") Deno.writeFileSync(full, content);
      // `git apply` cannot put a directory in place of a link that loops.
      if (action === "link") Deno.symlinkSync(other[0] === path[0] ? "nowhere" : other, full);
      if (action === "move") Deno.renameSync(join(world.repo, other), full);
    }
  }
}

Deno.test("changes equal a byte comparison, the snapshot holds the bytes, and the patch applies", async () => {
  const property = fc.asyncProperty(steps, steps, steps, async (history, dirt, work) => {
    await using world = new Scratch();
    play(world, [...history, { action: "commit" }, ...dirt]);
    world.sh("cp -a . ../copy; rm -rf ../copy/.git; find ../copy -mindepth 1 -type d -empty -delete");
    const before = tree(world.repo);
    const result = await observe(world, () => play(world, work));
    const after = tree(world.repo);
    const differing = [...new Set([...before.keys(), ...after.keys()])]
      .filter((name) => JSON.stringify(before.get(name)) !== JSON.stringify(after.get(name)));
    assert.deepEqual(
      result.changes.flatMap(({ kind, path, from }) =>
        from ? [`deleted ${from}`, `added ${path}`] : `${kind} ${path}`
      )
        .sort(),
      differing.map((name) =>
        `${!before.has(name) ? "added" : after.has(name) ? "modified" : "deleted"} ${name}`
      )
        .sort(),
    );
    assert.deepEqual(result.statusLines, porcelain(world));
    for (const name of differing) {
      for (const [side, files] of Object.entries({ before, after })) {
        const { kind, bytes = null } = files.get(name) ?? {};
        const raw = kind === "link" ? String.fromCharCode(...new TextEncoder().encode(bytes)) : bytes;
        assert.equal(stored(result, name, side), raw);
      }
    }
    if (differing.length) world.sh("git apply ../run/changes.patch", `${world.root}/copy`);
    assert.deepEqual(tree(`${world.root}/copy`), after);
  });
  await fc.assert(property, {
    seed: 20,
    numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 40),
    endOnFailure: true,
  });
});
