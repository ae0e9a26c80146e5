import { denoArgs } from "../system/self.ts";
import { shellWord } from "../system/text.ts";
import { FIND_HERE } from "./launcher.ts";
import { SCRIPT_HEADER } from "./markers.ts";
import { scriptsOf } from "./scripts.ts";
import { pinnedDeno } from "./versions.ts";

// Asking Deno for its path gets past npm's Node wrapper, and past a Deno too old for the bundle. It is asked
// from the root directory, where no repository's .npmrc or node_modules has a say.
const PROBE = "const [a,b]=Deno.version.deno.split(/[.]/);if(a*100+ +b>=207)console.log(Deno.execPath())";

const MISSING = "Delegate is not installed here: get it as its README says, then run: delegate install";

/** The plugin runs the source, which needs its own configuration and its libraries. */
function argsFor(bundle: string): string[] {
  return bundle.endsWith(".ts") ? ["run", "-A", "-q"] : denoArgs;
}

function shellShim(name: string, bundle?: string): string {
  const viaBundle = bundle && `bundle="$here"/${shellWord(bundle)}
probe() { (cd / && "$@" eval --no-config '${PROBE}' </dev/null 2>/dev/null); }
if [ -f "$bundle" ]; then
  deno=$(probe deno) || :
  [ -n "$deno" ] || deno=$(probe npx -y deno@${pinnedDeno}) || :
  [ -n "$deno" ] && exec "$deno" ${argsFor(bundle).join(" ")} "$bundle" "$@"
fi
`;
  return `#!/bin/sh
# Written by Delegate: starts the executable beside this file, or the next best copy.
${FIND_HERE}
[ -x "$here/${name}" ] && exec "$here/${name}" "$@"
${viaBundle ?? ""}command -v delegate >/dev/null && exec delegate "$@"
echo '${name}: ${MISSING}' >&2
exit 3
`;
}

/** A Node script that becomes Delegate. */
export function nodeShim(name: string, bundle?: string): string {
  const viaBundle = bundle &&
    `const bundle = fileURLToPath(new URL(${JSON.stringify(bundle)}, import.meta.url));
if (existsSync(bundle)) {
  const input = ${JSON.stringify(PROBE)};
  for (const command of ["deno", "npx -y deno@${pinnedDeno}"]) {
    const probe = spawnSync(command + " run --no-config -A -", { input, shell: true, cwd: "/", encoding: "utf8" });
    const deno = probe.stdout?.trim();
    if (deno) await become(deno, ...${JSON.stringify(argsFor(bundle))}, bundle);
  }
}
`;
  return `#!/usr/bin/env node
${SCRIPT_HEADER}
// Starts the executable beside this file, or the next best copy.
${
  bundle
    ? 'import { spawnSync } from "node:child_process";\nimport { existsSync } from "node:fs";\n'
    : ""
}${BECOME}
await become(script.replace(/\\.mjs$/, ""));
${viaBundle ?? ""}await become("delegate");
console.error("${name}: ${MISSING}");
process.exit(3);
`;
}

/** The npm package's command, which Windows can start. `denos` are patterns for its Deno, from the command's folder. */
export function nodeLauncher(denos: string[]): string {
  return `#!/usr/bin/env node
import { globSync } from "node:fs";
import { join } from "node:path";
${BECOME}
const here = join(script, "..");
for (const deno of globSync(${JSON.stringify(denos.map((path) => `${path}{.exe,}`))}, { cwd: here })) {
  await become(join(here, deno), ...${JSON.stringify(denoArgs)}, join(here, "lib/delegate.mjs"));
}
console.error("delegate: the Deno that it was installed with is gone; install Delegate again");
process.exit(3);
`;
}

/** The start of a Node script that hands over to another program. */
const BECOME = `import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(import.meta.url);
const env = { ...process.env, DELEGATE_SCRIPT: script, DELEGATE_WRAPPER_PID: String(process.pid) };

// Ends as the program ends. Returns only if it cannot be started.
function become(program, ...args) {
  const child = spawn(program, [...args, ...process.argv.slice(2)], { env, stdio: "inherit" });
  const signals = child.pid ? ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] : [];
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? 1);
  });
  return new Promise((resolve) => child.on("error", resolve));
}
`;

/**
 * The files of a skill's `scripts/` folder that people commit, by name. `bundle` is the way from there to
 * the repository's committed bundle; a skill that is copied by itself has none.
 */
export function committedScripts(skill: string, bundle?: string): Map<string, string> {
  const carried = scriptsOf(skill);
  if (!carried.length) return new Map();
  return new Map([
    [".gitignore", carried.map(([name]) => `/${name}\n/${name}.exe\n`).join("")],
    [".gitattributes", "*.sh text eol=lf\n*.mjs text eol=lf\n"],
    ...carried.map(([name, { shim }]): [string, string] => [
      `${name}.${shim}`,
      (shim === "sh" ? shellShim : nodeShim)(name, bundle),
    ]),
  ]);
}
