import { soleCommand } from "../../commands/main_command.ts";
import * as command from "../../commands/supervise_run.ts";
import { readInvocation } from "../../system/invocation.ts";

Deno.exit(await soleCommand(command, readInvocation(Deno.args)));
