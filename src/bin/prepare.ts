import { prepareScripts } from "../protocol/prepare_scripts.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript(prepareScripts, readInvocation(Deno.args)));
