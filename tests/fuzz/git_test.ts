// Git's output for any file name, and an index with any damage.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { join } from "node:path";
import { encode } from "../../src/system/text.ts";
import { entriesFrom, parseIndex } from "../../src/workspace/git/index.ts";
import { toGitPath } from "../../src/workspace/git/path.ts";
import { parseCounts } from "../../src/workspace/snapshot/patch.ts";
import { parseStatus } from "../../src/workspace/git/status.ts";
import { Scratch } from "../support/scratch.ts";
import { fuzz } from "./settings.ts";

const name = fc.string({ unit: fc.constantFrom(...' \t\n\r?!#12u-/\\"aé😀'), minLength: 1 });
const files = fc.uniqueArray(
  fc.record({ path: name, from: fc.option(name, { nil: undefined }), kind: fc.nat(3) }),
  {
    selector: ({ path }) => path,
  },
);
const inGitsForm = ({ path, from }) => [toGitPath(path), from && toGitPath(from)];

fuzz("git status", files, (files) => {
  const record = ({ path, from, kind }) =>
    [
      `? ${path}\0`,
      `! ${path}\0`,
      `u UU N... 100644 100644 100644 100644 a b c ${path}\0`,
      from
        ? `2 R. N... 100644 100644 100644 a a R100 ${path}\0${from}\0`
        : `1 .M N... 100644 100644 100644 a a ${path}\0`,
    ][kind];
  const status = parseStatus(encode(`# branch.oid (initial)\0${files.map(record).join("")}`));
  const paths = (wanted) => files.filter(({ kind }) => kind === wanted).map(({ path }) => toGitPath(path));
  assert.deepEqual([status.untracked, status.ignored], [paths(0), paths(1)]);
  assert.deepEqual(
    status.tracked.map(({ path, from }) => [path, from]),
    files.filter(({ kind }) => kind > 1).map((file) =>
      inGitsForm(file.kind === 3 ? file : { path: file.path })
    ),
  );
});

fuzz("git numstat", files, (files) => {
  const record = ({ path, from, kind }) =>
    `${kind || "-"}\t${kind || "-"}\t${from ? `\0${from}\0` : ""}${path}\0`;
  assert.deepEqual(
    [...parseCounts(encode(files.map(record).join("")))].map((
      [path, { from, lines }],
    ) => [path, from, lines]),
    files.map((file) => [...inGitsForm(file), file.kind ? { added: file.kind, removed: file.kind } : null]),
  );
});

async function realIndexes() {
  await using scratch = new Scratch();
  scratch.sh("mkdir dir; echo 1 > dir/one; echo 2 > dir/other; git add dir/one; git add -N dir/other");
  return [3, 4].map((version) => {
    scratch.sh(`git update-index --index-version ${version}`);
    return Deno.readFileSync(join(scratch.repo, ".git/index"));
  });
}

const indexes = await realIndexes();
const pathsIn = (bytes) => [...entriesFrom(parseIndex(bytes, 20) as never, "")].map(({ path }) => path);
const damage = fc.array(fc.tuple(fc.nat(320), fc.constantFrom(0, 1, 64, 128, 255)), { maxLength: 4 });

fuzz("git's index", fc.tuple(fc.constantFrom(...indexes), damage, fc.nat(600)), ([whole, damage, length]) => {
  const bytes = whole.slice(0, length);
  for (const [at, value] of damage) bytes[at] = value;
  try {
    assert.ok(pathsIn(bytes).length <= bytes.length / 62);
  } catch (error) {
    assert.match(error.message, /^git's index (is damaged|has the unknown version)/);
  }
});

Deno.test("fuzz: an index that is cut inside a name, and claims billions of entries, is refused", () => {
  for (const whole of indexes) {
    assert.deepEqual(pathsIn(whole), ["a.txt", "dir/one", "dir/other"]);
    assert.throws(() => parseIndex(whole.slice(0, 78).fill(255, 8, 12), 20), /damaged/);
  }
});
