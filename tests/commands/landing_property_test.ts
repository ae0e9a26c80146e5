import assert from "node:assert/strict";
import * as fc from "fast-check";
import { RestoreWorld } from "./restore_world.ts";

const FILES = ["n.txt", "d/s p.txt", "日本.txt"];
const OWNERS = ["nobody", "worker", "staged", "before", "after"];
/** Who changes each of a file's places, and how. The places lie far enough apart to merge. */
const places = fc.array(
  fc.record({ owner: fc.constantFrom(...OWNERS), kind: fc.constantFrom("set", "add", "cut") }),
  {
    minLength: 5,
    maxLength: 5,
  },
);
const plans = fc.tuple(...FILES.map(() => places)).filter((plan) =>
  plan.flat().some(({ owner }) => owner === "worker")
);

/** A file's text once these owners have made their changes. */
function textOf(file, owners, eol) {
  return file.flatMap(({ owner, kind }, at) => {
    const [old, next] = [`line ${at}`, `${owner} ${at}`];
    const own = owners.includes(owner) ? { set: [next], add: [old, next], cut: [] }[kind] : [old];
    return [...own, ...[1, 2, 3].map((gap) => `gap ${at}.${gap}`)];
  }).map((line) => line + eol).join("");
}

for (const landing of [["--commit"], ["--branch", "landed"]]) {
  Deno.test(`apply ${landing[0]} never takes in or loses a line of the user's`, async () => {
    const property = fc.asyncProperty(plans, fc.boolean(), fc.boolean(), async (plan, isApart, isCrlf) => {
      await using w = new RestoreWorld();
      const texts = (owners, eol = isCrlf ? "\r\n" : "\n") => plan.map((file) => textOf(file, owners, eol));
      const write = (owners, dir = ".") =>
        texts(owners).forEach((text, at) => w.write(`${dir}/${FILES[at]}`, text));
      const stored = (prefix) => FILES.map((path) => w.sh(`git show '${prefix}:${path}'`));
      w.sh(`git config core.autocrlf ${isCrlf}`);
      write([]);
      w.sh("git add -A; git commit -qm base");
      write(["staged"]);
      w.write("mine.txt", "staged\n");
      w.sh("git add -A");
      write(["staged", "before"]);
      w.write("notes.txt", "untracked\n");
      write(["staged", "before", "worker"], "../work");
      const { id } = await w.work("cp -R $SCRATCH/work/. .", ...isApart ? ["--worktree"] : []);
      const mine = ["staged", "before", "after"];
      write(isApart ? mine : [...mine, "worker"]);

      await w.ok("apply", id, ...landing);
      const isCommit = landing[0] === "--commit";
      const tip = isCommit ? "HEAD" : "landed";
      assert.deepEqual(stored(tip), texts(["worker"], "\n"));
      assert.doesNotMatch(w.sh(`git ls-tree ${tip}`), /mine|notes/);
      assert.deepEqual(stored(""), texts(isCommit ? ["staged", "worker"] : ["staged"], "\n"));
      assert.deepEqual(
        FILES.map((path) => w.read(path)),
        texts(isApart && !isCommit ? mine : [...mine, "worker"]),
      );
      assert.equal(w.sh("git status --short mine.txt notes.txt"), "A  mine.txt\n?? notes.txt\n");
    });
    await fc.assert(property, {
      seed: 14,
      numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 10),
      endOnFailure: true,
    });
  });
}
