import { prepareScripts } from "../doors/scripts/prepare_scripts.ts";
import { runScript } from "../doors/scripts/script.ts";
import { readInvocation } from "../system/invocation.ts";

// `Deno.exit` would come before Deno has cached the compiled code.
Deno.exitCode = await runScript(prepareScripts, readInvocation(Deno.args));
