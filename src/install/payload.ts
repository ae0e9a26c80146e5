import { definedIn, type Env, tempDir } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { makeScratchDir, readText } from "../system/files.ts";
import { join } from "../system/path.ts";
import { selfDir, selfForm } from "../system/self.ts";

/** What `install` hands out. It is a file beside the bundles, so no other command loads it. */
export interface Payload {
  /** Each skill's files, by their paths within the skill. */
  skills: Record<string, Record<string, string>>;
  /** Each bundle, by its file name. */
  bundles: Record<string, string>;
}

/** The payload's file name. */
export const PAYLOAD_FILE = "payload.json";

function readPayload(dir: string): Payload {
  const text = readText(join(dir, PAYLOAD_FILE));
  if (text) return JSON.parse(text);
  throw new DelegateError(
    `the copy of Delegate in ${dir} carries no skills: install from a checkout, the npm package or dist/delegate`,
    "missing_program",
  );
}

/** The payload of the running program. Source has none, so it is built first. */
export async function loadPayload(env: Env): Promise<Payload> {
  if (selfForm() !== "source") return readPayload(selfDir());
  using out = makeScratchDir(tempDir(env), "delegate-build-");
  const args = ["task", "-q", "build", "--no-compile", "--out", out.path];
  const { success } = await new Deno.Command(Deno.execPath(), {
    args,
    cwd: selfDir(),
    env: definedIn(env),
    clearEnv: true,
    stderr: "inherit",
  }).output();
  if (!success) {
    throw new DelegateError(`the checkout ${selfDir()} does not build: fix the error above`, "unavailable");
  }
  return readPayload(join(out.path, "lib"));
}
