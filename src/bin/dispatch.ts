import { dispatchScripts } from "../doors/scripts/dispatch_scripts.ts";
import { runScript } from "../doors/scripts/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript(dispatchScripts, readInvocation(Deno.args)));
