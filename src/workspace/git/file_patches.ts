// A change as one patch for each file, for reading.
import { ifReadable, tryLstat } from "../../system/readable.ts";
import { decode, parseJson } from "../../system/text.ts";
import { pathIn } from "../disk.ts";
import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";
import { plain, toGitPath } from "./path.ts";
import { git, listPaths } from "./run.ts";

/** A larger file counts as binary. */
const MAX_FILE_BYTES = 16 * 1024 ** 2;
/** Whatever the user's settings say. */
const PLAIN =
  ("--no-ext-diff --no-textconv --no-color --no-relative --find-renames --src-prefix=a/ --dst-prefix=b/ " +
    "--submodule=short --ignore-submodules=none --unified=5").split(" ");
const UNREADABLE = /^(Binary files .* differ|GIT binary patch|\+Subproject commit \w+-dirty)$/m;

/** One file's share of a change. */
export interface FilePatch {
  path: string;
  isNew: boolean;
  /** Undefined where a patch cannot show what changed. */
  read(): string | undefined;
  /** About how long that text is. */
  size: number;
}

/** A name as git prints it in a header. Its escapes are JSON's, but for the octal ones. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const asJson = toGitPath(name).replace(
    /\\(?:(\d{3})|.)/g,
    (all, code) => code ? `\\u${parseInt(code, 8).toString(16).padStart(4, "0")}` : all,
  );
  return plain(parseJson(asJson) ?? name);
}

/** Splits git's patch. A file whose type changed has two parts. */
export function splitPatch(patch: string): FilePatch[] {
  const parts = patch.split(/(?<=\n)(?=diff --git )/).filter((part) => part.startsWith("diff --git "));
  const pathOf = (part: string): string => {
    const header = part.slice(0, part.search(/\n@@|$/));
    const names = header.split("\n")[0].slice("diff --git ".length);
    const renamed = /\nrename to ([^\n]*)/.exec(header)?.[1];
    return renamed ? unquoted(renamed) : unquoted(names.slice(Math.ceil(names.length / 2))).slice(2);
  };
  return Array.from(Map.groupBy(parts, pathOf), ([path, those]) => {
    const text = those.join("");
    return {
      path,
      size: text.length,
      isNew: /^[^\n]*\nnew file/.test(text),
      read: () => UNREADABLE.test(text) ? undefined : text,
    };
  });
}

/** The patches between two commits, or between one and the work tree's tracked files. With no `from`, all is new. */
export async function patchesBetween(
  repo: Repo,
  from: string | undefined,
  to?: string,
): Promise<FilePatch[]> {
  const context = repoContext(repo, [
    ["core.bigFileThreshold", String(MAX_FILE_BYTES)],
    ["core.quotePath", "false"],
  ]);
  const base = from ?? decode(await git(context, ["hash-object", "-t", "tree", "--stdin"], [])).trim();
  return splitPatch(decode(await git(context, ["diff", ...PLAIN, base, ...to ? [to] : [], "--"])));
}

/** The untracked files, as additions. An empty one is no change: it may be where our own output is going. */
export async function untrackedPatches(repo: Repo): Promise<FilePatch[]> {
  const listed = await listPaths(repoContext(repo), ["ls-files", "-z", "--others", "--exclude-standard"]);
  return listed.map((name) => {
    const [path, file] = [plain(name), pathIn(repo.root, name)];
    const info = tryLstat(file);
    const read = (): string | undefined => {
      const text = ifReadable(() =>
        info?.isSymlink
          ? `a link to ${Deno.readLinkSync(file)}`
          : info?.isFile
          ? decode(Deno.readFileSync(file))
          : undefined
      );
      if (text === undefined || text.includes("\0")) return undefined;
      const lines = text.replace(/\n$/, "").split("\n");
      return `diff --git a/${path} b/${path}\nnew file\n@@ -0,0 +1,${lines.length} @@\n+${
        lines.join("\n+")
      }\n`;
    };
    return { path, isNew: true, read, size: info?.size ?? 1 };
  }).filter(({ size }) => size);
}
