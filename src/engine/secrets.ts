// Keeps the secret values that we know out of all that a run passes on.
import { bestEffort } from "../system/errors.ts";
import { lstat, replaceFile } from "../system/files.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import type { Run } from "./run.ts";

/** Learns what the tree holds as a stage begins, before its programs can change that. */
export async function learnSecrets(run: Run, loosePaths: string[]): Promise<void> {
  run.secrets.addFiles(loosePaths);
  const start = (await run.baseline)?.start;
  if (start) run.secrets.commit ??= start.status.head;
}

/** Records which of the run's changed files gained a secret, which keeps `diff` from printing them. */
export function noteSecretFiles({ secrets, outcome: { record, dir } }: Run): void {
  const files = record.changes?.length && !secrets.isEmpty ? secrets.filesGaining(readSnapshot(dir)) : [];
  if (files.length) record.secretFiles = files;
}

/** Masks a file that a worker wrote for us. A link stays as it is, since it could lead to a file of the user's. */
export function maskFile({ secrets }: Run, path: string | undefined): void {
  bestEffort(() => {
    if (!path || secrets.isEmpty || !lstat(path)?.isFile) return;
    const text = Deno.readTextFileSync(path);
    const masked = secrets.masker.mask(text);
    if (masked !== text) replaceFile(path, masked);
  });
}
