import { UserError } from "../system/errors.ts";
import { readText, remove } from "../system/files.ts";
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
  throw new UserError(
    `the copy of Delegate in ${dir} carries no skills: install from a checkout, the npm package or dist/delegate`,
    3,
  );
}

/** The payload of the running program. Source has none, so it is built first. */
export async function loadPayload(): Promise<Payload> {
  if (selfForm() !== "source") return readPayload(selfDir());
  const out = Deno.makeTempDirSync({ prefix: "delegate-build-" });
  try {
    const args = ["task", "-q", "build", "--no-compile", "--out", out];
    const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: selfDir(), stderr: "inherit" })
      .output();
    if (!success) throw new UserError(`the checkout ${selfDir()} does not build: fix the error above`, 1);
    return readPayload(join(out, "lib"));
  } finally {
    remove(out);
  }
}
