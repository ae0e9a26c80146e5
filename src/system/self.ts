import { dirname, extname, join } from "./path.ts";

/** The smallest young heap keeps memory flat on a long stream. V8's own threads cost 4 MB and save no time. */
export const LEAN_V8 = "--max-semi-space-size=1,--single-threaded";

/** How Deno runs a bundle: blind to the repository's own configuration, and with no update check. */
export const denoArgs: string[] = [
  "run",
  "-A",
  "-q",
  "--no-config",
  "--no-lock",
  "--no-npm",
  "--no-remote",
  // Deno caches only the code that it has compiled by then. Compiling the rest on demand was a fifth of a run.
  `--v8-flags=--no-lazy,${LEAN_V8}`,
];

/** The bundle of the MCP SDK, which lies beside ours. */
export const MCP_SDK_FILE = "mcp-sdk.mjs";

/** As a first argument, makes the all-in-one executable act as `delegate` whatever its file is called. */
export const AS_DELEGATE = "--as-delegate";

// Read at the start: once an upgrade has replaced the file, Linux reports where the old one went.
const program = Deno.execPath();

/** The form in which this code is running. */
export function selfForm(): "compiled" | "bundle" | "source" {
  return Deno.build.standalone ? "compiled" : import.meta.url.endsWith(".ts") ? "source" : "bundle";
}

/** The folder of the running bundle, which a compiled program embeds; from source, the checkout. */
export function selfDir(): string {
  return selfForm() === "source" ? join(import.meta.dirname!, "..", "..") : import.meta.dirname!;
}

/** The program and leading arguments that start our own `delegate`. */
export function delegateArgv(): string[] {
  switch (selfForm()) {
    case "source":
      return [
        program,
        "run",
        "-A",
        "-q",
        "-c",
        join(selfDir(), "deno.json"),
        join(selfDir(), "src/bin/delegate.ts"),
      ];
    case "bundle":
      return [program, ...denoArgs, join(selfDir(), "delegate.mjs")];
    case "compiled":
      return Deno.mainModule.endsWith("/delegate.mjs")
        ? [program, AS_DELEGATE]
        : [join(dirname(program), `delegate${extname(program)}`)];
  }
}
