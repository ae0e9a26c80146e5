// What an ignored directory holds, going by its name.
import type { GitPath } from "./git/path.ts";

/** Installed packages, build output, or a tool's cache. */
export type DirectoryKind = "dependency" | "build" | "cache";

const NAMES: Record<DirectoryKind, string[]> = {
  dependency: ["node_modules", ".venv", "venv"],
  build: ["target", "dist", "build"],
  cache: ["__pycache__", ".cache"],
};

/** The kind of the directory at a path, with or without its trailing slash; undefined if it may hold anything. */
export function directoryKind(path: GitPath): DirectoryKind | undefined {
  const name = path.replace(/\/$/, "").split("/").at(-1)!;
  return (Object.keys(NAMES) as DirectoryKind[]).find((kind) => NAMES[kind].includes(name));
}

/** Whether a file lists a project's dependencies, or pins them. */
export function isManifest(path: GitPath): boolean {
  return /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|pyproject\.toml)$/.test(path);
}

/** Whether a tool of the user's would run or obey a file later, unasked. */
export function runsByItself(path: GitPath): boolean {
  return /(^|\/)(\.envrc$|\.(claude|codex|agents|delegate|vscode)\/)/.test(path);
}
