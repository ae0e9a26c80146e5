// The existing paths that a deny rule's pattern names, since a sandbox on Linux can hide only those.
import { bestEffort } from "../system/errors.ts";
import { isInside, join } from "../system/path.ts";
import { directoryKind } from "../workspace/directory_kinds.ts";

/** How deep `**` is followed outside the work tree, where it could mean the whole disk. */
const DEPTH_OUTSIDE = 2;

/** A bracket expression. A range that runs backwards stands for its first character. */
function classOf(text: string): string {
  const [, negation, members] = /^\[([!^](?=..))?(.*)\]$/s.exec(text)!;
  const source = members.replace(
    /(.)(?:-(.))?/gs,
    (_, from, to) => (from <= to ? [from, to] : [from]).map(RegExp.escape).join("-"),
  );
  return `[${negation ? "^" : ""}${source}]`;
}

function segmentPattern(segment: string): RegExp {
  const source = segment.replace(
    /\\(.)|\[[^\]\\]+\]|\*+|[^\w]/gs,
    (text, escaped) =>
      text[0] === "*"
        ? ".*"
        : text === "?"
        ? "."
        : text.length > 2
        ? classOf(text)
        : RegExp.escape(escaped ?? text),
  );
  return new RegExp(`^${source}$`, "s");
}

/** A pattern in the manner of gitignore, from the directory `base`, whose own name is no pattern. */
export interface PathPattern {
  base: string;
  pattern: string;
}

/** The paths that the patterns may name. `**` passes over git's files, dependencies and build output. */
export function expandPatterns(patterns: PathPattern[], root: string): string[] {
  const listings = new Map<string, Deno.DirEntry[]>();
  const list = (dir: string): Deno.DirEntry[] => {
    if (!listings.has(dir)) listings.set(dir, bestEffort(() => [...Deno.readDirSync(dir)]) ?? []);
    return listings.get(dir)!;
  };
  const walk = (dir: string, segments: (string | RegExp)[], depth: number): string[] => {
    const [first, ...rest] = segments;
    if (first === undefined) return [dir];
    if (first instanceof RegExp) {
      return list(dir).filter(({ name }) => first.test(name)).flatMap(({ name }) =>
        walk(join(dir, name), rest, depth)
      );
    }
    if (first !== "**") return walk(join(dir, first), rest, depth);
    const below = list(dir).filter(({ name, isDirectory }) =>
      isDirectory && name !== ".git" && !directoryKind(name)
    )
      .map(({ name }) => join(dir, name))
      .filter((path) => depth < DEPTH_OUTSIDE || isInside(root, path) || isInside(path, root))
      .filter((path) => !/^\/(proc|sys|dev)$/.test(path));
    return [...walk(dir, rest, depth), ...below.flatMap((path) => walk(path, segments, depth + 1))];
  };
  return patterns.flatMap(({ base, pattern }) => {
    const segments = pattern.replace(/(^|\/)\*\*(\/\*)?\/?$/, "").split("/").filter(Boolean);
    const isSearched = (segment: string): boolean =>
      segment !== "**" &&
      (/[*?[\\]/.test(segment) || (segments.includes("**") && segment === segments.at(-1)));
    return walk(base, segments.map((segment) => isSearched(segment) ? segmentPattern(segment) : segment), 0);
  });
}
