import { readJsonScript } from "../doors/scripts/read_json.ts";
import { runScript } from "../doors/scripts/script.ts";
import { readInvocation } from "../system/invocation.ts";

// `Deno.exit` would come before Deno has cached the compiled code.
Deno.exitCode = await runScript({ "read-json": readJsonScript }, readInvocation(Deno.args));
