import { readRequestScript, readResponseScript } from "../doors/scripts/readers.ts";
import { runScript } from "../doors/scripts/script.ts";
import { readInvocation } from "../system/invocation.ts";

// `Deno.exit` would come before Deno has cached the compiled code.
Deno.exitCode = await runScript(
  { "read-response": readResponseScript, "read-request": readRequestScript },
  readInvocation(Deno.args),
);
