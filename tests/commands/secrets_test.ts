// Known secret values are masked wherever a run's output goes.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { finish } from "../relay/world.ts";
import { test } from "./restore_world.ts";

const SECRETS = {
  variable: "v4r-Qm81xTz0",
  dotenv: 'd0t"Kp27wLs9',
  url: "u7l-Zc55nRb3",
  nested: "n3s-Hd60yVa4",
  listed: "l1s-Tq73mXc2",
  utf16: "u16-Bv48kPd5",
  npmrc: "n9m-Jf14uEo8",
  netrc: "n3t-Wg92iCk6",
};

function plant(w) {
  w.env.DEPLOY_TOKEN = SECRETS.variable;
  w.write(".gitignore", ".env*\n");
  w.write(
    ".env",
    `export API_KEY='${SECRETS.dotenv}' # live\nDATABASE_URL=postgres://app:${SECRETS.url}@db/app\n`,
  );
  w.write("web/.env.local", `SESSION_SECRET="${SECRETS.nested}"\nAPI_KEYS=["${SECRETS.listed}"]\n`);
  // As PowerShell saves a file.
  const utf16 = Buffer.from(`\ufeffA_TOKEN=${SECRETS.utf16}\r\n`, "utf16le");
  Deno.writeFileSync(w.write(".env.windows", ""), utf16);
  w.write("../home/.npmrc", `//registry.example/:_authToken=${SECRETS.npmrc}\n`);
  w.write("../home/.netrc", `machine example login me password ${SECRETS.netrc}\n`);
  // As a program could have learnt them.
  w.write("../tmp/values", `${Object.values(SECRETS).join(" ")}\n`);
  return join(w.tmp, "values");
}

/** Asserts that no secret stands in `text`, nor in a file under `folders`. */
function assertMasked(w, text, ...folders) {
  const all = text + w.sh(`find ${folders.join(" ")} -type f -exec cat {} +`);
  for (const value of Object.values(SECRETS)) assert.ok(!all.includes(value.slice(4)), value);
}

test("secrets that a check prints reach neither the next round, stdout nor the store", async (w) => {
  const values = plant(w);
  w.does(finish("claude"));
  const check = `cat .env ${values}; cat ${values} >&2; false`;
  const args = ["run", "fix it", "--rounds", "2", "--verify-unsandboxed", "--verify", check];
  const { stdout, stderr } = await w.run("delegate", args);
  assert.match(stdout, /DATABASE_URL=postgres:\/\/app:\[masked\]@db\/app/);
  const prompt = w.called.stdin;
  assert.match(prompt, /These checks fail.*\[masked\]/s);
  assertMasked(w, stdout + stderr + prompt, w.store);
});

test("secrets in a worker's report and stderr reach neither the out-dir nor the caller", async (w) => {
  const values = plant(w);
  w.does(`cat ${values} >&2\n${finish("claude", Object.values(SECRETS).join(" "))}`);
  const { stdout, stderr, result } = await w.relay();
  assert.equal(result.finalMessage, Object.keys(SECRETS).fill("[masked]").join(" "));
  assertMasked(w, stdout + stderr, w.store, w.out);
});

test("a common word, a stand-in, and a value in a tracked file or in the task are no secrets", async (w) => {
  const values = ["postgres", "change-me-123", "tr4cked-Xy12", "t4sk-Pq34zz"];
  w.write("compose.yml", `password: ${values[2]}\n`);
  w.sh("echo .env > .gitignore; git add .; git commit -qm compose");
  w.write(".env", values.map((value, at) => `DB${at}_PASSWORD=${value}\n`).join(""));
  w.does(`echo ${values.join(" ")} > b.txt\n${finish("claude", values.join(" "))}`);
  const { result } = await w.relay([], { stdin: `Use ${values[3]}.` });
  assert.equal(result.finalMessage, values.join(" "));
  assert.match((await w.ok("diff", "last")).patch, /tr4cked/);
});

test("a patch that adds a secret is named, and printed only on request", async (w) => {
  const values = plant(w);
  const script = `cp ${values} b.txt; git add b.txt; git commit -qm b; echo two > a.txt`;
  const run = await w.work(script, "--in-place", "--full-access");
  assert.deepEqual(run.secretFiles, ["b.txt"]);
  assert.match(run.warnings.join("\n"), /secret's value was written into: "b.txt"/);
  await w.refuses(["diff", "last"], /"b.txt".*--show-secrets/);
  assert.ok((await w.ok("diff", "last", "--show-secrets")).patch.includes(SECRETS.url));
});
