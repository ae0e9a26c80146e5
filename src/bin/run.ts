import { runScripts } from "../doors/scripts/run_scripts.ts";
import { runScript } from "../doors/scripts/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript(runScripts, readInvocation(Deno.args)));
