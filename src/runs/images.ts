import type { Image } from "../agents/types.ts";
import { isWithin, realPaths } from "../confine/places.ts";
import { hiddenFromWorkers } from "../engine/policy/secrets.ts";
import type { ResolvedSettings } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { readUserBytes } from "../system/user_text.ts";
import { fromBytes } from "../workspace/git/path.ts";

const MAX_BYTES = 20_000_000;
/** The formats that models take, by how their files begin. */
const FORMATS = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

/** The picture in a file. Refuses any other file, of which a CLI would tell only its model. */
export function readImage(path: string): Image {
  const bytes = readUserBytes(path, "the image", MAX_BYTES);
  const start = fromBytes(bytes.subarray(0, 12));
  const [format] = Object.entries(FORMATS).find(([, magic]) => magic.test(start)) ?? [];
  if (!format) throw new DelegateError(`the image ${quote(path)} is no PNG, JPEG, GIF or WebP file`);
  return { format, bytes };
}

/** Refuses the pictures that the worker could not have read itself. */
export async function checkImagesReadable(
  { images = [], allowRead = [], cwd, access }: ResolvedSettings,
  root: string | undefined,
  { env }: Context,
): Promise<void> {
  if (!images.length || access === "full") return;
  const hidden = await hiddenFromWorkers(root ?? cwd, { cwd, env });
  const denied = realPaths(images).find((path) => isWithin(hidden, path) && !isWithin(allowRead, path));
  if (denied) throw new DelegateError(`the image ${quote(denied)} is hidden from workers: pass --allow-read`);
}
