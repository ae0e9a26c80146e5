import { relay } from "../doors/relay/relay.ts";
import { readInvocation } from "../system/invocation.ts";

Deno.exit(await relay(readInvocation(Deno.args)));
