// Package caches: a confined program must be able to write them, and never the user's own.
import type { Env } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { makePrivateDir, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { holds, placeFinder, placeOf, realPaths, spellingOf } from "./places.ts";
import type { RegistryName } from "./registries.ts";

interface Cache {
  /** Where it lies on Linux, unless its variable says otherwise. */
  place: string;
  variable?: string;
  /** It serves builds even while it is read-only, so it is given up only where this registry can refill it. */
  refilledBy?: RegistryName;
  /** Its tool moves it when the project lies on another mount, as in a view. So a project with this file pins it. */
  pinnedBy?: string;
  /** The user's settings inside it, which its replacement needs too. */
  settings?: string[];
}

const CACHES: Cache[] = [
  { place: "cache" },
  { place: "~/.npm", variable: "npm_config_cache" },
  {
    place: "data/pnpm/store",
    variable: "pnpm_config_store_dir",
    pinnedBy: "pnpm-lock.yaml",
    refilledBy: "npm",
  },
  {
    place: "data/pnpm/store",
    variable: "npm_config_store_dir",
    pinnedBy: "pnpm-lock.yaml",
    refilledBy: "npm",
  },
  { place: "cache/pnpm", variable: "pnpm_config_cache_dir" },
  { place: "cache/yarn", variable: "YARN_CACHE_FOLDER", refilledBy: "npm" },
  { place: "~/.yarn/berry", variable: "YARN_GLOBAL_FOLDER", refilledBy: "npm" },
  { place: "~/.bun/install/cache", variable: "BUN_INSTALL_CACHE_DIR" },
  { place: "cache/deno", variable: "DENO_DIR", refilledBy: "npm" },
  { place: "cache/node/corepack", variable: "COREPACK_HOME", refilledBy: "npm" },
  // nyc makes a folder there for each run.
  { place: "~/.node-spawn-wrap", variable: "SPAWN_WRAP_SHIM_ROOT" },
  { place: "cache/pip", variable: "PIP_CACHE_DIR" },
  { place: "cache/uv", variable: "UV_CACHE_DIR" },
  { place: "cache/pdm", variable: "PDM_CACHE_DIR" },
  { place: "cache/pypoetry", variable: "POETRY_CACHE_DIR", refilledBy: "python" },
  { place: "cache/pipenv", variable: "PIPENV_CACHE_DIR" },
  { place: "~/.conda/pkgs", variable: "CONDA_PKGS_DIRS", refilledBy: "conda" },
  { place: "~/.cargo", variable: "CARGO_HOME", refilledBy: "cargo", settings: ["config.toml"] },
  { place: "cache/sccache", variable: "SCCACHE_DIR" },
  { place: "cache/ccache", variable: "CCACHE_DIR" },
  { place: "cache/go-build", variable: "GOCACHE" },
  { place: "cache/golangci-lint", variable: "GOLANGCI_LINT_CACHE" },
  // It holds the module cache and the checksum database's state.
  { place: "~/go", variable: "GOPATH", refilledBy: "go" },
  { place: "$GOMODCACHE", variable: "GOMODCACHE", refilledBy: "go" },
  { place: "cache/zig", variable: "ZIG_GLOBAL_CACHE_DIR" },
  {
    place: "~/.gradle",
    variable: "GRADLE_USER_HOME",
    refilledBy: "maven",
    settings: ["gradle.properties", "init.gradle", "init.d"],
  },
  { place: "cache/coursier", variable: "COURSIER_CACHE", refilledBy: "maven" },
  { place: "~/.nuget/packages", variable: "NUGET_PACKAGES", refilledBy: "nuget" },
  { place: "data/NuGet", variable: "NUGET_HTTP_CACHE_PATH" },
  { place: "~/.bundle/cache", variable: "BUNDLE_USER_CACHE" },
  { place: "cache/composer", variable: "COMPOSER_CACHE_DIR" },
  { place: "~/.hex", variable: "HEX_HOME", refilledBy: "hex" },
  { place: "~/.pub-cache", variable: "PUB_CACHE", refilledBy: "pub" },
  ...["~/.m2", "~/.ivy2", "~/.sbt", "~/.gem", "data/gem", "~/.cabal", "~/.stack", "~/.conan2", "~/.dotnet"]
    .map((place) => ({ place })),
];

/** What decides where the caches' writes go. */
export interface CachePlan {
  env: Env;
  /** The work tree. */
  root: string;
  /** Whether a layer can be laid over a directory. */
  canLayer(dir: string): boolean;
  /** Whether a directory can be written as it is. */
  isWritable(dir: string): boolean;
  canReach(registry: RegistryName): boolean;
  /** A writable directory, for the caches that get no layer. */
  spare: string;
}

/** The caches to lay a layer over, and the variables that send the others' writes elsewhere. */
export function planCaches(plan: CachePlan): { layered: string[]; env: Record<string, string> } {
  const { env, root, spare } = plan;

  const caches = CACHES.filter(({ pinnedBy }) => !pinnedBy || stat(join(root, pinnedBy))).flatMap((cache) => {
    const variable = cache.variable && spellingOf(cache.variable, env);
    const [path] = [...variable ? placeOf(`$${variable}`, env) : [], ...placeOf(cache.place, env)];
    return path && !plan.isWritable(path) ? [{ ...cache, variable, path }] : [];
  });
  const find = placeFinder(env);
  const found = caches.filter(({ path }) => plan.canLayer(path)).flatMap(({ path, place, variable }) =>
    // A listing rules most of them out.
    (variable && env[variable] || find([place]).length ? realPaths([path]) : []).filter(plan.canLayer).map((
      real,
    ) => ({ path, real }))
  );
  const reals = [...new Set(found.map(({ real }) => real))];
  const variables = caches.flatMap(({ path, variable, refilledBy, pinnedBy, settings = [] }) => {
    if (!variable) return [];
    if (found.some((layer) => holds(layer.path, path))) return pinnedBy ? [[variable, path]] : [];
    if (refilledBy && !plan.canReach(refilledBy)) return [];
    const replacement = join(spare, pinnedBy ? "pnpm-store" : variable.toLowerCase());
    for (const name of settings.filter((name) => realPaths([join(path, name)]).length)) {
      // An earlier run may have made the link.
      bestEffort(
        () => (makePrivateDir(replacement), Deno.symlinkSync(join(path, name), join(replacement, name))),
      );
    }
    return [[variable, replacement]];
  });
  return {
    layered: reals.filter((dir) => !reals.some((other) => other !== dir && holds(other, dir))),
    env: Object.fromEntries(variables),
  };
}
