// What an ignored path holds, going by its name.
import type { GitPath } from "./git/path.ts";

/** Installed packages, build output, or a tool's cache. */
export type DirectoryKind = "dependency" | "build" | "cache";

// Each name stands for the end of a path, and `*` for any part of one name. What is listed here is not backed up, so
// a name that people also give to their own files is left out: out, bin, lib, vendor, deps, env, tmp, cache, site.
const DIRECTORIES: Record<DirectoryKind, string> = {
  dependency: `
    node_modules bower_components jspm_packages web_modules .pnpm-store .yarn/cache .yarn/unplugged
    .venv .venv-* .venv3* venv .virtualenv .tox .nox .eggs __pypackages__ site-packages .pixi/envs
    vendor/bundle .bundle/gems Pods Carthage/Checkouts .build/checkouts .dart_tool .pub-cache
    .terraform/providers .terraform/modules renv/library packrat/lib lua_modules vcpkg_installed
    .cabal-sandbox _opam .lake/packages .paket/packages paket-files`,
  build: `
    target dist build _build .build
    .next .nuxt .output .svelte-kit .docusaurus .vercel/output .vitepress/dist .vuepress/dist storybook-static
    out-tsc .open-next .react-router *.egg-info *.dist-info htmlcov lcov-report .nyc_output playwright-report
    cmake-build-* CMakeFiles bazel-bin bazel-out bazel-testlogs buck-out zig-out
    bin/Debug bin/Release obj/Debug obj/Release DerivedData Carthage/Build .cxx .externalNativeBuild
    dist-newstyle .stack-work .lake/build _site resources/_gen`,
  cache: `
    .cache __pycache__ .pytest_cache .mypy_cache .ruff_cache .pytype .pyre .hypothesis .uv-cache .pdm-build
    .turbo .parcel-cache .vite .swc .astro .angular .nx/cache .nx/workspace-data .rollup.cache .rpt2_cache
    .sass-cache .npm/_cacache .jekyll-cache .gradle .kotlin .bloop .metals .cpcache .shadow-cljs .elixir_ls
    .ccls-cache .ccache .zig-cache zig-cache autom4te.cache elm-stuff .terragrunt-cache .phpunit.cache
    tmp/cache var/cache`,
};

/** Files that compilers, editors and file managers leave beside the sources. */
const BY_PRODUCTS = `
  *.pyc *.pyo *.o *.lo *.class *.elc *.gcda *.gcno *.tsbuildinfo .eslintcache .stylelintcache .coverage .coverage.*
  .phpunit.result.cache .DS_Store Thumbs.db .*.swp .*.swo`;

/** A directory of any name is a tool's own if it holds all the names in one of these rows. */
const HALLMARKS = [
  ["CACHEDIR.TAG"],
  ["pyvenv.cfg"],
  ["conda-meta"],
  ["CMakeCache.txt", "CMakeFiles"],
  ["meson-info", "meson-private"],
  ["autoload.php", "composer"],
  ["project.assets.json"],
  ["_next", "404.html"],
  // Coverage reports, and Playwright's results.
  ["lcov.info"],
  ["coverage-final.json"],
  [".resultset.json"],
  [".last-run.json"],
];

const MANIFESTS = `
  package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb
  deno.json deno.jsonc deno.lock bower.json
  pyproject.toml setup.py setup.cfg *requirements*.txt *requirements*.in requirements/*.txt constraints*.txt
  Pipfile Pipfile.lock poetry.lock uv.lock pdm.lock pylock*.toml pixi.toml pixi.lock environment.yml environment.yaml
  tox.ini noxfile.py Gemfile Gemfile.lock gems.rb gems.locked *.gemspec composer.json composer.lock
  Cargo.toml Cargo.lock go.mod go.sum go.work go.work.sum pom.xml build.gradle build.gradle.kts libs.versions.toml
  Podfile Podfile.lock Cartfile Cartfile.resolved Package.swift Package.resolved pubspec.yaml pubspec.lock
  mix.exs mix.lock *.csproj *.fsproj packages.config packages.lock.json paket.dependencies paket.lock
  .terraform.lock.hcl renv.lock packrat.lock *.rockspec vcpkg.json *.cabal *.opam lake-manifest.json`;

// A directory counts with all that is in it.
const SELF_RUNNING = `
  .envrc .direnv .autoenv .autoenv.zsh mise.toml .mise.toml mise.*.toml .mise.*.toml .mise .rvmrc
  .vscode *.code-workspace .idea .run .zed .devcontainer .devcontainer.json .exrc .nvim.lua .nvimrc .lvimrc .lazy.lua
  .dir-locals.el .dir-locals-2.el .gdbinit .lldbinit .Rprofile
  .husky .githooks .lefthook lefthook-local.* .lefthook-local.* .pre-commit-config.yaml
  .pnpmfile.cjs .pnpmfile.mjs .yarnrc .yarnrc.yml .yarn/plugins .yarn/releases .cargo/config .cargo/config.toml
  sitecustomize.py usercustomize.py bin/activate bin/activate.* bin/activate_this.py Scripts/activate Scripts/activate.*
  Scripts/Activate.ps1 bin/Activate.ps1
  .agents .delegate .claude .codex .mcp.json CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md
  .cursor .cursorrules .gemini .opencode opencode.json opencode.jsonc .aider.conf.yml .cline .clinerules .windsurf
  .windsurfrules .continue .roo .kiro .qwen .qoder .grok .kimi .pi .omp .vibe .commandcode .devin .warp .zcode
  .github/hooks .github/copilot-instructions.md`;

/** Makes a test for paths in which one of `names` is followed by `end`. It is compiled when first used. */
function matcher(names: string, end: string): (path: GitPath) => boolean {
  let pattern: RegExp | undefined;
  const choices = (): string =>
    names.trim().replaceAll(".", "\\.").replaceAll("*", "[^/]*").replace(/\s+/g, "|");
  return (path) => (pattern ??= new RegExp(`(?:^|/)(?:${choices()})${end}`)).test(path);
}

const isDependency = matcher(DIRECTORIES.dependency, "/?$");
const isBuild = matcher(DIRECTORIES.build, "/?$");
const isCache = matcher(DIRECTORIES.cache, "/?$");

/** The kind of the directory at a path, with or without its trailing slash; undefined if it may hold anything. */
export function directoryKind(path: GitPath): DirectoryKind | undefined {
  return isDependency(path) ? "dependency" : isBuild(path) ? "build" : isCache(path) ? "cache" : undefined;
}

/** Ignore rules for dependencies, caches and by-products. A folder such as `build` could be someone's own. */
export function regeneratedPatterns(): string {
  return `${DIRECTORIES.dependency} ${DIRECTORIES.cache} ${BY_PRODUCTS}`.replace(/\s*(\S+)/g, "**/$1\n");
}

/** Whether the names in a directory show it to be an environment, build output or a cache. */
export function isGeneratedDirectory(names: string[]): boolean {
  return HALLMARKS.some((row) => row.every((name) => names.includes(name)));
}

/** Whether an ignored file is one that a tool makes again. */
export const isByProduct: (path: GitPath) => boolean = matcher(BY_PRODUCTS, "$");

/** Whether a file lists a project's dependencies, or pins them. */
export const isManifest: (path: GitPath) => boolean = matcher(MANIFESTS, "$");

/** Whether a tool of the user's would run or obey a file later, unasked. */
export const runsByItself: (path: GitPath) => boolean = matcher(SELF_RUNNING, "(?:/|$)");
