import assert from "node:assert/strict";
import { directoryKind, isManifest, runsByItself } from "../../src/workspace/directory_kinds.ts";

Deno.test("a directory's kind goes by the end of its path, and a name that could hold the user's data has none", () => {
  const paths = ["web/node_modules/", "vendor/bundle", "a.egg-info/", "app/obj/Debug/", "src/__pycache__/"];
  assert.deepEqual(paths.map(directoryKind), ["dependency", "dependency", "build", "build", "cache"]);
  const unknown = [
    "out/",
    "vendor/",
    "env/",
    "bin/",
    "cache/",
    "rebuild/",
    "dist/data/",
    "xvenv",
    ".terraform/",
  ];
  assert.deepEqual(unknown.filter(directoryKind), []);
});

Deno.test("manifests and files that run by themselves are told by whole names", () => {
  const paths = [
    "a/uv.lock",
    "requirements-dev.txt",
    "package.json.bak",
    ".envrc",
    ".venv/bin/activate",
    ".claude/",
  ];
  assert.deepEqual(paths.filter(isManifest), ["a/uv.lock", "requirements-dev.txt"]);
  assert.deepEqual([...paths, "x.envrc"].filter(runsByItself), [".envrc", ".venv/bin/activate", ".claude/"]);
});
