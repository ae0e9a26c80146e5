import { prepareScripts } from "../protocol/prepare_scripts.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

// `Deno.exit` would come before Deno has cached the compiled code.
Deno.exitCode = await runScript(prepareScripts, readInvocation(Deno.args));
