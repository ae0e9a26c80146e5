// Random edits to a repository, and a way to read the result byte for byte.
import * as fc from "fast-check";
import { dirname, join } from "node:path";
import { exists } from "../support/scratch.ts";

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
export const steps = fc.array(fc.record({ action, path, other: path, content }), {
  maxLength: 8,
  size: "max",
});

export function tree(root, prefix = "", files = new Map()) {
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

export function play(world, script) {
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
