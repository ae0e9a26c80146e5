// Finds the ways in which a program in a worktree could still load the checkout's code.
import type { Env } from "../../system/context.ts";
import { homeDir } from "../../system/context.ts";
import { dirname, isAbsolute, isInside, isWindows, join, relative } from "../../system/path.ts";
import { ifReadable, tryListNames, tryReadText } from "../../system/readable.ts";
import { directoryKind } from "../directory_kinds.ts";
import { pathIn } from "../disk.ts";
import { ignoredPaths } from "./notes.ts";

/** Variables that say where programs and modules are loaded from. */
const SEARCH_PATHS =
  "VIRTUAL_ENV CONDA_PREFIX UV_PROJECT_ENVIRONMENT PATH PYTHONPATH NODE_PATH RUBYLIB BUNDLE_GEMFILE PERL5LIB CLASSPATH"
    .split(" ");

/** The files in which setuptools, hatch, flit, poetry, pdm, uv and meson-python note an editable install's source. */
const EDITABLE_NOTE = /\.(pth|egg-link)$|^_.*editable.*\.py$/;

function directoriesIn(value: string | undefined): string[] {
  return value?.split(isWindows ? ";" : ":").filter((path) => isAbsolute(path)) ?? [];
}

function mentions(file: string, checkout: string): boolean {
  // Python's source doubles the backslashes of Windows.
  const after = tryReadText(file)?.replaceAll("\\\\", "\\").split(checkout).slice(1);
  return after?.some((rest) => /^($|[\\/'"\r\n])/.test(rest)) ?? false;
}

/** The note of an editable install of the checkout, in the Python installation at `prefix`. */
function editableIn(prefix: string, checkout: string): string | undefined {
  const lib = join(prefix, "lib");
  const versions = tryListNames(lib).filter((name) => /^(python|pypy)/.test(name)).map((name) =>
    join(lib, name)
  );
  return [lib, ...versions].flatMap((dir) => [join(dir, "site-packages"), join(dir, "dist-packages")])
    .flatMap((dir) =>
      tryListNames(dir).filter((name) => EDITABLE_NOTE.test(name)).map((name) => join(dir, name))
    )
    .find((file) => mentions(file, checkout));
}

/** The installations that a check in the worktree may use. */
function pythonPrefixes(worktree: string, checkout: string, env: Env): Set<string> {
  const cloned = ignoredPaths(worktree).filter((path) => directoryKind(path) === "dependency")
    .map((path) => pathIn(worktree, path));
  // Unless a set-up has made it anew, the scripts in a cloned environment start the original's interpreter.
  const originals = cloned.filter((venv) =>
    ["bin", "Scripts"].some((dir) => mentions(join(venv, dir, "activate"), checkout))
  )
    .map((venv) => join(checkout, relative(worktree, venv)));
  const home = homeDir(env);
  return new Set([
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap(directoriesIn),
    ...originals,
    ...cloned,
    ...directoriesIn(env.PATH).map((dir) => dirname(dir)),
    ...home ? [join(home, ".local")] : [],
  ]);
}

/** What leads from a worktree that stands at its own path into the checkout; undefined if we know of nothing. */
export function wayIntoCheckout(worktree: string, checkout: string, env: Env): string | undefined {
  const isInCheckout = (path: string): boolean =>
    isInside(checkout, ifReadable(() => Deno.realPathSync(path)) ?? path);
  const variable = SEARCH_PATHS.find((name) => directoriesIn(env[name]).some(isInCheckout));
  if (variable) return variable;
  for (const prefix of pythonPrefixes(worktree, checkout, env)) {
    const note = editableIn(prefix, checkout);
    if (note) return `an editable install (${note})`;
  }
}
