import { soleCommand } from "../../doors/cli/command.ts";
import * as command from "../../doors/cli/runs/status.ts";
import { readInvocation } from "../../system/invocation.ts";

Deno.exit(await soleCommand(command, readInvocation(Deno.args)));
