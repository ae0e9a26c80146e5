import { runScripts } from "../protocol/run_scripts.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript(runScripts, readInvocation(Deno.args)));
