// Which of a run's edits change what judges it: the tests, and what defines the checks.
import { join, sep } from "../../system/path.ts";
import { encode, parseJson } from "../../system/text.ts";
import { decodeLossily } from "../../system/user_text.ts";
import type { Edit, Version } from "../../workspace/edit.ts";
import { plain } from "../../workspace/git/path.ts";
import { isTestFile } from "../verdict/test_files.ts";

/** The files that say how a runner, a linter or a compiler checks, or that it loads first. */
const RUNNER_CONFIG = new RegExp(`(^|/)(${
  String.raw`
    (GNUm|[Mm])akefile [^/]+\.mk \.?[Jj]ustfile Taskfile\.ya?ml Rakefile \.rspec phpunit\.xml(\.dist)?
    conftest\.py pytest\.(ini|toml) tox\.ini setup\.cfg noxfile\.py (site|user)customize\.py (pytest|unittest)\.py
    \.coveragerc \.?mypy\.ini \.?ruff\.toml \.flake8 pyrightconfig\.json
    (jest|vitest|vite|karma|ava|playwright|cypress|eslint|babel|node)\.(config|conf|setup|workspace)\.[^/]+
    \.(mocharc|eslintrc|taprc|nycrc|c8rc)[^/]* \.(eslint|prettier)ignore [jt]sconfig[^/]*\.json biome\.jsonc?
    setupTests\.\w+ \.npmrc \.yarnrc(\.yml)? bunfig\.toml \.cargo/config(\.toml)? \.?clippy\.toml nextest\.toml
    \.golangci\.\w+ CTestTestfile\.cmake`.trim().split(/\s+/).join("|")
})$`);
/** The keys of a JSON manifest that define checks. The rest of it, such as a new dependency, is part of the work. */
const MANIFEST_KEYS =
  "scripts tasks jest mocha ava tap nyc c8 eslintConfig eslintIgnore workspaces test lint exclude".split(" ");
const JSON_MANIFEST = /(^|\/)(package|deno|composer)\.jsonc?$/;
const TOML_MANIFEST = /(^|\/)(pyproject|Cargo)\.toml$/;
const TOML_CHECKS =
  /^\[+(tool\.(pytest|coverage|mypy|ruff|pyright|tox|poe|hatch\.envs)|test\b|lints|workspace\])[^]*?(?=^\[|$(?![^]))|^(auto|doc)?tests?\s*=.*/gm;
const RUST_TESTS = /^#\[cfg\(test\)\]\s*(pub )?mod /m;
/** A script is what stands first in a command, or after the program that runs it. */
const SCRIPTS = [
  /(?:^|[;&|(\n\t"]) *@?(?:\w+=\S{0,1024} +){0,20}["']?([\w./@-]{1,1024})/g,
  /\b(?:(?:ba|z|da)?sh|source|node|tsx|ts-node|bun|deno run|python[\d.]*|ruby|perl|php|pwsh)\s+(?:-\S+\s+){0,20}["']?([\w./@-]{1,1024})/g,
];

const textOf = (version: Version | undefined): string => decodeLossily(version?.read() ?? new Uint8Array());

/** Whether a file is of a kind that defines checks. */
export function mayDefineChecks(path: string): boolean {
  return [RUNNER_CONFIG, JSON_MANIFEST, TOML_MANIFEST].some((pattern) => pattern.test(path));
}

/** The scripts that some command lines run, from the directory `below` the root. */
export function scriptsIn(lines: string, below: string): string[] {
  return SCRIPTS.flatMap((pattern) => [...lines.matchAll(pattern)]).map(([, word]) =>
    join(below, word).replaceAll(sep, "/")
  );
}

function withOldKeys(before: string, after: string): string | undefined {
  const [old, next] = [before, after].map((text) => parseJson(text));
  if (!old || !next) return undefined;
  const differing = MANIFEST_KEYS.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(next[key]));
  return differing.length
    ? JSON.stringify({ ...next, ...Object.fromEntries(differing.map((key) => [key, old[key]])) }, null, 2) +
      "\n"
    : after;
}

/** A changed file's text with its tests or its checks as they were; undefined where that is all of it. */
function partlyRestored(path: string, before: string, after: string): string | undefined {
  if (JSON_MANIFEST.test(path)) return withOldKeys(before, after);
  if (TOML_MANIFEST.test(path)) {
    const [old, next] = [before, after].map((text) =>
      text.match(TOML_CHECKS)?.map((part) => part.trim()).join()
    );
    return old === next ? after : undefined;
  }
  const tests = path.endsWith(".rs") ? RUST_TESTS.exec(before) : null;
  return tests ? `${after.slice(0, RUST_TESTS.exec(after)?.index)}${before.slice(tests.index)}` : after;
}

/** The edits that put a run's tests and checks back as they were. `scripts` are the paths that the checks run. */
export function restoringEdits(edits: Edit[], scripts: Set<string>): Edit[] {
  return edits.flatMap(({ path: gitPath, before, after }): Edit[] => {
    const path = plain(gitPath);
    const whole = [{ path: gitPath, before: after, after: before }];
    if (RUNNER_CONFIG.test(path) || scripts.has(path) || before && isTestFile(path)) return whole;
    if (!before || !after) return mayDefineChecks(path) ? whole : [];
    if (!mayDefineChecks(path) && !path.endsWith(".rs")) return [];
    const now = textOf(after);
    const text = partlyRestored(path, textOf(before), now);
    if (text === undefined) return whole;
    return text === now
      ? []
      : [{ path: gitPath, before: after, after: { mode: after.mode, read: () => encode(text) } }];
  });
}
