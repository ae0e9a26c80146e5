// The hosts that `--allow-net registries` stands for.
import type { Env } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { join } from "../system/path.ts";
import { tryListNames } from "../system/readable.ts";
import { pathsIn, placeOf } from "./places.ts";

interface Registry {
  /** The files by which a project is known to use it. */
  manifest: RegExp;
  hosts: string;
  /** Where another host can be named: variables, the user's files, and the project's. */
  variables?: RegExp;
  userFiles?: string;
  projectFiles?: string;
  /** What stands before such a host's URL in those files. */
  setting?: RegExp;
}

const REGISTRIES = {
  npm: {
    manifest: /^(package\.json|deno\.jsonc?)$/,
    hosts: "registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io",
    variables: /^(p?npm_config|YARN|BUN_CONFIG|COREPACK_NPM)_(NPM_)?REGISTRY(_SERVER)?$/i,
    userFiles:
      "~/.npmrc $NPM_CONFIG_USERCONFIG $npm_config_userconfig ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml",
    projectFiles: ".npmrc .yarnrc .yarnrc.yml bunfig.toml",
    setting: /registry/i,
  },
  python: {
    manifest: /^(pyproject\.toml|requirements.*\.txt|setup\.(py|cfg)|Pipfile)$/,
    hosts: "pypi.org files.pythonhosted.org",
    variables: /^(PIP|UV)_((EXTRA_)?INDEX_URL|(DEFAULT_)?INDEX)$/,
    userFiles:
      "/etc/pip.conf ~/.pip/pip.conf config/pip/pip.conf app/pip/pip.conf $PIP_CONFIG_FILE config/uv/uv.toml",
    projectFiles: "pyproject.toml uv.toml requirements.txt Pipfile",
    setting: /index[-_]url|^\s*-i |^\s*url\s*=.*\/simple/,
  },
  conda: { manifest: /^(environment\.ya?ml|pixi\.toml)$/, hosts: "conda.anaconda.org repo.anaconda.com" },
  cargo: {
    manifest: /^Cargo\.toml$/,
    hosts: "index.crates.io static.crates.io",
    variables: /^CARGO_REGISTRIES_\w+_INDEX$/,
    userFiles: "~/.cargo/config.toml $CARGO_HOME/config.toml",
    projectFiles: ".cargo/config.toml",
    setting: /\b(registry|index)\s*=/,
  },
  go: {
    manifest: /^go\.(mod|work)$/,
    hosts: "proxy.golang.org sum.golang.org",
    variables: /^GOPROXY$/,
    userFiles: "config/go/env app/go/env",
    setting: /^GOPROXY=/,
  },
  ruby: {
    manifest: /^Gemfile$|\.gemspec$/,
    hosts: "rubygems.org index.rubygems.org",
    projectFiles: "Gemfile",
    setting: /^\s*source\b/,
  },
  maven: {
    manifest: /^(pom\.xml|(build|settings)\.gradle(\.kts)?|build\.sbt|deps\.edn|project\.clj)$/,
    hosts: "repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org " +
      "services.gradle.org maven.google.com dl.google.com repo.clojars.org",
    userFiles: "~/.m2/settings.xml",
    setting: /<url>/,
  },
  nuget: {
    manifest: /\.(slnx?|[cf]sproj)$/,
    hosts: "api.nuget.org globalcdn.nuget.org",
    projectFiles: "nuget.config NuGet.Config",
    setting: /<add /,
  },
  composer: { manifest: /^composer\.json$/, hosts: "repo.packagist.org packagist.org" },
  hex: { manifest: /^(mix\.exs|rebar\.config|gleam\.toml)$/, hosts: "repo.hex.pm builds.hex.pm" },
  pub: { manifest: /^pubspec\.yaml$/, hosts: "pub.dev", variables: /^PUB_HOSTED_URL$/ },
  hackage: { manifest: /^(stack\.yaml|cabal\.project)$|\.cabal$/, hosts: "hackage.haskell.org" },
} satisfies Record<string, Registry>;

export type RegistryName = keyof typeof REGISTRIES;

function hostsIn(text: string): string[] {
  return Array.from(
    text.matchAll(/https?:\/\/(?:[^\s/@]*@)?([a-z0-9][a-z0-9.-]*)/gi),
    ([, host]) => host.toLowerCase(),
  );
}

/** One registry's usual hosts, and those that the user or the project in `dirs` has set. */
export function hostsOfRegistry(name: RegistryName, dirs: string[], env: Env): string[] {
  const { hosts, variables, userFiles, projectFiles, setting }: Registry = REGISTRIES[name];
  const files = [
    ...userFiles?.split(" ").flatMap((place) => placeOf(place, env)) ?? [],
    ...projectFiles?.split(" ").flatMap((file) => dirs.map((dir) => join(dir, file))) ?? [],
  ];
  const lines = files.flatMap((path) => bestEffort(() => readText(path))?.split("\n") ?? [])
    .filter((line) => !/^\s*[#;]/.test(line) && setting?.test(line));
  const values = Object.keys(env).filter((variable) => variables?.test(variable)).map((variable) =>
    env[variable]
  );
  return [...hosts.split(" "), ...hostsIn([...lines, ...values].join("\n"))];
}

/** The registries of the project in `dirs` and in their folders. One with no manifest yet may use any. */
export function registryHosts(dirs: string[], env: Env): string[] {
  const folders = dirs.flatMap((dir) => [dir, ...pathsIn(dir)]);
  const files = folders.flatMap(tryListNames);
  const all = Object.keys(REGISTRIES) as RegistryName[];
  const used = all.filter((name) => files.some((file) => REGISTRIES[name].manifest.test(file)));
  return [...new Set((used.length ? used : all).flatMap((name) => hostsOfRegistry(name, dirs, env)))];
}
