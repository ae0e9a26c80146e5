// `deno task test [FILE|DIR...] [--filter TEXT]`: bundles the executables, then runs the tests on them.
// With DELEGATE_TEST_BIN set, the tests run on the executables in that folder instead.
import { join, resolve } from "node:path";
import { writeBundles, writeLaunchers } from "../tools/bundle.ts";
import { checkout } from "../tools/checkout.ts";
import { catching, messageOf } from "../src/system/errors.ts";
import { readText, remove } from "../src/system/files.ts";

/** Counts a JUnit report's cases. A run that failed outside any test counts as one failure. */
function summary(report, success) {
  const count = (tag) => report.match(new RegExp(`<(${tag})[ />]`, "g"))?.length ?? 0;
  const [failed, skipped] = [count("failure|error"), count("skipped")];
  const passed = count("testcase") - failed - skipped;
  return `${passed} passed, ${failed || Number(!success)} failed${skipped ? `, ${skipped} skipped` : ""}`;
}

async function runTests(work, report) {
  const given = Deno.env.get("DELEGATE_TEST_BIN");
  const bin = given ? resolve(given) : join(work, "bin");
  // An entry that does not bundle fails the run, but the tests of everything else still say something.
  const broken = !given && await writeBundles(bin).then(() => writeLaunchers(bin)).catch(messageOf);
  const namesPaths = Deno.args.some((arg, at) => !arg.startsWith("-") && Deno.args[at - 1] !== "--filter");
  const paths = namesPaths ? [] : ["tests"];
  const child = new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...Deno.args, ...paths],
    cwd: checkout,
    // Most tests wait on other processes, so more of them than cores fit.
    env: {
      DELEGATE_TEST_BIN: bin,
      DELEGATE_TEST_CACHE: join(work, "cache"),
      DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(2 * navigator.hardwareConcurrency),
    },
  }).spawn();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    // Deno throws a TypeError for a child that has ended.
    Deno.addSignalListener(
      signal,
      () => catching((error) => error instanceof TypeError, () => child.kill(signal)),
    );
  }
  const { success } = await child.status;
  if (broken) console.error(broken);
  return success && !broken;
}

const work = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "delegate-bin-" }));
// Some tests run the executables as another user.
if (Deno.build.os !== "windows") Deno.chmodSync(work, 0o755);
const report = join(work, "report.xml");
const success = await runTests(work, report).catch((error) => console.error(messageOf(error)));
console.log(summary(readText(report) ?? "", success));
remove(work);
Deno.exit(success ? 0 : 1);
