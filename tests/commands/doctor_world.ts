import assert from "node:assert/strict";

/** Runs `doctor --json`, and indexes what it found. */
export async function doctor(scratch, { args = [] as string[], ...options } = {}) {
  const { code, stdout, stderr } = await scratch.run("delegate", ["doctor", "--json", ...args], options);
  assert.equal(stderr, "");
  const report = JSON.parse(stdout);
  assert.equal(code, report.ok ? 0 : 1);
  assert.ok(report.findings.every(({ fix }) => fix));
  const byKey = (list, key) => Object.fromEntries(list.map((item) => [item[key], item]));
  return { ...report, stdout, cli: byKey(report.agents, "agent"), found: byKey(report.findings, "id") };
}

/** Every file of the home, the repository and the temporary directory, but for Deno's own cache. */
export function listFiles(scratch) {
  return scratch.sh(
    "find home repo tmp -path home/.cache -prune -o -type f -exec cksum {} + -o -print | sort",
    scratch.root,
  );
}
