// As much of a change as a reviewer can take in, and may see.
import { projectFileKind } from "../../confine/credential_places.ts";
import { isWithin } from "../../confine/places.ts";
import { hiddenFromWorkers } from "../../engine/policy/secrets.ts";
import { SecretSet } from "../../engine/secrets/secret_set.ts";
import { type Context, tempDir } from "../../system/context.ts";
import { makeScratchDir } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { encode } from "../../system/text.ts";
import type { FilePatch } from "../../workspace/git/file_patches.ts";
import type { Repo } from "../../workspace/types.ts";
import type { Diff, Subject } from "./types.ts";

const GENERATED =
  /[.-]lock(\.(json|ya?ml)|b|file)?$|shrinkwrap\.json$|\.(sum|map|snap|svg|min\.\w+)$|(^|\/)(dist|vendor|node_modules)\//;
/** More of a generated file would be paid for, and not read. */
const MAX_GENERATED = 20_000;

/** The patches that fit in `maxBytes`, source before generated files and small before large, with secrets masked. */
export async function fit(
  { base, about, patches }: Diff,
  maxBytes: number,
  repo: Repo,
  context: Context,
): Promise<Subject> {
  const hidden = await hiddenFromWorkers(repo.root, context);
  const isSecret = ({ path, isNew }: FilePatch): boolean =>
    Boolean(isNew && projectFileKind(`/${path}`)) || isWithin(hidden, join(repo.root, path));
  const rank = ({ path, size }: FilePatch): number => size + (GENERATED.test(path) ? maxBytes : 0);
  const texts = new Map<string, string>();
  let room = maxBytes;
  for (const patch of patches.toSorted((a, b) => rank(a) - rank(b))) {
    const isTooLarge = patch.size > (GENERATED.test(patch.path) ? Math.min(room, MAX_GENERATED) : room);
    const text = isTooLarge || isSecret(patch) ? undefined : patch.read();
    const size = encode(text ?? "").length;
    if (!text || size > room) continue;
    texts.set(patch.path, (texts.get(patch.path) ?? "") + text);
    room -= size;
  }
  const paths = [...new Set(patches.map(({ path }) => path))].sort();
  const files = paths.filter((path) => texts.has(path));
  using scratch = makeScratchDir(tempDir(context.env), "delegate-review-");
  const secrets = new SecretSet({ env: context.env, cwd: context.cwd, repo, task: "", dir: scratch.path });
  secrets.addFiles(patches.filter(isSecret).map(({ path }) => join(repo.root, path)));
  const inOrder = files.toSorted((a, b) => Number(GENERATED.test(a)) - Number(GENERATED.test(b)));
  return {
    reviewed: { base, about, files, omitted: paths.filter((path) => !texts.has(path)) },
    patch: secrets.masker.mask(inOrder.map((path) => texts.get(path)).join("")),
  };
}

/** What tells a reviewer of the files that it was not given. */
export function omissions({ reviewed: { omitted } }: Subject): string {
  const named = omitted.slice(0, 50).map((path) => JSON.stringify(path)).join(", ");
  return named && `${omitted.length} changed files are left out, as binary, secret or too large: ${named}\n`;
}
