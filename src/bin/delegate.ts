import { scripts } from "../install/scripts.ts";
import { readInvocation, scriptName } from "../system/invocation.ts";
import { AS_DELEGATE } from "../system/self.ts";

/** The other entries, so that this one file is a whole installation. Each runs when imported. */
const entries: Record<string, () => Promise<unknown>> = {
  relay: () => import("./relay.ts"),
  run: () => import("./run.ts"),
  prepare: () => import("./prepare.ts"),
  dispatch: () => import("./dispatch.ts"),
  "read-json": () => import("./read-json.ts"),
  "read-response": () => import("./read-response.ts"),
};

const invocation = readInvocation(Deno.args);
const forced = Deno.args[0] === AS_DELEGATE;
const script = forced ? undefined : scripts[scriptName(invocation.script)];
// Deno saves its code cache on a turn of the event loop, which a command that awaits nothing would never give it.
await Deno.stat(invocation.script).catch(() => {});
const args = [...script?.command ?? [], ...Deno.args.slice(Number(forced))];
if (script && script.entry in entries) await entries[script.entry]();
else {
  // An executable parses all that it loads, and a script needs none of this.
  const { main } = await import("../doors/cli/main.ts");
  Deno.exit(await main({ ...invocation, args }));
}
