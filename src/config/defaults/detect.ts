// The checks and the set-up that a project's own files call for.
import { listNames, readJson, readText, stat } from "../../system/files.ts";
import { isWindows, join } from "../../system/path.ts";
import { parseJsonc } from "../document.ts";

/** What one kind of project needs. */
export interface Detected {
  kind: string;
  verify: string[];
  /** Installs its dependencies in a worktree that lacks them. */
  setup?: string;
  hasRegistry: boolean;
}

interface Project {
  root: string;
  names: string[];
  has(...names: string[]): boolean;
  text(name: string): string;
}

/** Each manager's lock files, and its install that keeps to them. */
const NODE_MANAGERS: Record<string, [locks: string[], install: string]> = {
  pnpm: [["pnpm-lock.yaml"], "pnpm install --frozen-lockfile"],
  yarn: [["yarn.lock"], "yarn install --frozen-lockfile"],
  bun: [["bun.lock", "bun.lockb"], "bun install --frozen-lockfile"],
  npm: [["package-lock.json", "npm-shrinkwrap.json"], "npm ci"],
};
const CHECK_SCRIPTS = ["typecheck", "type-check", "lint", "test"];

function node({ root, has }: Project): Detected | undefined {
  const manifest = readJson(join(root, "package.json"));
  if (!manifest) return undefined;
  const managers = Object.keys(NODE_MANAGERS);
  const manager = managers.find((name) => String(manifest.packageManager).startsWith(`${name}@`)) ??
    managers.find((name) => has(...NODE_MANAGERS[name][0])) ?? "npm";
  const [locks, install] = NODE_MANAGERS[manager];
  // `npm init` writes a test script that only fails. One that fixes what it finds is no check.
  const scripts = CHECK_SCRIPTS.filter((name) => typeof manifest.scripts?.[name] === "string")
    .filter((name) =>
      !/no test specified/.test(manifest.scripts[name]) &&
      (name === "test" || !/--(fix|write)\b/.test(manifest.scripts[name]))
    );
  const isCalledByTest = (name: string): boolean =>
    name !== "test" &&
    new RegExp(`(run|yarn|pnpm) ${name}(?![\\w:-])`).test(
      `${manifest.scripts.pretest} ${manifest.scripts.test} ${manifest.scripts.posttest}`,
    );
  return {
    kind: `Node (${manager})`,
    // `bun test` is Bun's own runner, not the script.
    verify: scripts.filter((name) => !isCalledByTest(name)).map((name) =>
      name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`
    ),
    setup: has(...locks)
      ? install
      : manager === "npm"
      ? "npm install --no-package-lock"
      : `${manager} install`,
    hasRegistry: true,
  };
}

function deno({ names, text }: Project): Detected | undefined {
  const name = names.find((each) => /^deno\.jsonc?$/.test(each));
  if (!name) return undefined;
  const { tasks } = Object(parseJsonc(name, text(name).replace(/^\ufeff/, "")).value);
  return { kind: "Deno", verify: [tasks?.test ? "deno task test" : "deno test -A"], hasRegistry: true };
}

function python({ root, names, has, text }: Project): Detected | undefined {
  const manifests = names.filter((name) =>
    /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|pytest\.ini|Pipfile|requirements.*\.txt)$/.test(name)
  );
  if (!manifests.length) return undefined;
  const [runner, setup] = has("uv.lock")
    ? ["uv run python", "uv sync --frozen"]
    : has("poetry.lock")
    ? ["poetry run python", "poetry install"]
    : [];
  const own = [".venv", "venv"].map((name) => `${name}/${isWindows ? "Scripts/python.exe" : "bin/python"}`)
    .find((path) => stat(join(root, path)));
  const usesPytest = has("pytest.ini", "conftest.py") ||
    manifests.some((name) => /pytest/.test(text(name))) ||
    ["tests", "test", "."].flatMap((dir) =>
      listNames(join(root, dir)).filter((name) => /^test_.*\.py$/.test(name)).map((name) =>
        text(join(dir, name))
      )
    )
      .some((source) => /^(def test_|import pytest)/m.test(source));
  const interpreter = runner ?? own ?? (isWindows ? "python" : "python3");
  return {
    kind: "Python",
    verify: [`${interpreter} -m ${usesPytest ? "pytest" : "unittest"}`],
    setup,
    hasRegistry: true,
  };
}

function cargo({ has, text }: Project): Detected | undefined {
  if (!has("Cargo.toml")) return undefined;
  return {
    kind: "Cargo",
    verify: [/^\[workspace\]/m.test(text("Cargo.toml")) ? "cargo test --workspace" : "cargo test"],
    hasRegistry: true,
  };
}

function go({ has }: Project): Detected | undefined {
  return has("go.mod") ? { kind: "Go", verify: ["go test ./..."], hasRegistry: true } : undefined;
}

function make({ names, text }: Project): Detected | undefined {
  const name = names.find((each) => /^(GNUm|[Mm])akefile$/.test(each));
  const target = name &&
    ["test", "check"].find((each) => new RegExp(`^${each}\\s*:(?!=)`, "m").test(text(name)));
  return target ? { kind: "Make", verify: [`make ${target}`], hasRegistry: false } : undefined;
}

/** What the files at a repository's top say. A Makefile counts only where nothing else has a check, as it wraps those. */
export function detectProject(root: string): Detected[] {
  const names = listNames(root);
  const project: Project = {
    ...{ root, names, has: (...wanted) => wanted.some((name) => names.includes(name)) },
    text: (name) => readText(join(root, name)) ?? "",
  };
  const found = [node, deno, python, cargo, go].flatMap((detect) => detect(project) ?? []);
  return found.some(({ verify }) => verify.length) ? found : [...found, ...[make(project) ?? []].flat()];
}
