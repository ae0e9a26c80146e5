import { readJsonScript } from "../protocol/read_json.ts";
import { runScript } from "../protocol/script.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await runScript({ "read-json": readJsonScript }, readInvocation(Deno.args)));
