import { readRequestScript, readResponseScript } from "../protocol/readers.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

// `Deno.exit` would come before Deno has cached the compiled code.
Deno.exitCode = await runScript(
  { "read-response": readResponseScript, "read-request": readRequestScript },
  readInvocation(Deno.args),
);
