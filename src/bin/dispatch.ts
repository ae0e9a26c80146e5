import { dispatchScripts } from "../protocol/dispatch_scripts.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript(dispatchScripts, readInvocation(Deno.args)));
