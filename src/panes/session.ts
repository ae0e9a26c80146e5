// A session is a worker's pane and the directory through which it reports.
import { localTime } from "../system/calendar.ts";
import type { Context, Env } from "../system/context.ts";
import { bestEffort, catching } from "../system/errors.ts";
import { listNames, readText, remove, replaceFile, stat, writePrivate } from "../system/files.ts";
import { findOwnTempDirs, ownTempDir } from "../system/own_temp.ts";
import { join, resolve } from "../system/path.ts";
import { parseJson, quote, shellWord } from "../system/text.ts";
import { readPane } from "./screen.ts";
import { PaneError, tmux, unlessGone } from "./tmux.ts";

/** What the watcher needs. It is kept on the pane, where a sandboxed worker cannot rewrite it. */
export interface Session {
  dir: string;
  main: string;
  pane: string;
  timeoutMs: number;
  /** The CLI that `pane run` started. */
  agent?: string;
}

/** The files of a session's directory. `task` is empty: its time says when the last task was sent. */
export type SessionFile =
  | "session.env"
  | "task"
  | "done"
  | "failed"
  | "closed"
  | "output.md"
  | "answer.md"
  | "screen.txt";

const ROOT_NAME = "ai-collab";
const OPTION = "@delegate_session";
/** How much history stands in for a missing answer. */
export const SCREEN_LINES = 200;

/** The path of one of a session's files. */
export function fileOf(dir: string, name: SessionFile): string {
  return join(dir, name);
}

/** When a session's file was last written; undefined if it is no file. */
export function timeOf(dir: string, name: SessionFile): number | undefined {
  const info = stat(fileOf(dir, name));
  return info?.isFile ? info.mtime!.getTime() : undefined;
}

/** The directory that holds this user's sessions. */
export function sessionsRoot(env: Env): string {
  return ownTempDir(ROOT_NAME, env);
}

/** Creates a private `<YYYYmmdd-HHMMSS>-<pid>` directory. */
export function createSessionDir(env: Env): string {
  const stamp = localTime().replace(/[-:]/g, "").replace("T", "-");
  // Sandboxes give many processes the same pid.
  for (let pid = Deno.pid;; pid++) {
    const dir = join(sessionsRoot(env), `${stamp}-${pid}`);
    try {
      Deno.mkdirSync(dir, { mode: 0o700 });
      return dir;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

/** Writes `session.env`, and ties the pane to its session. */
export function recordSession(session: Session, scripts: string): void {
  const { dir, main, pane } = session;
  const values = { MAIN_PANE: main, SUB_PANE: pane, SESSION_DIR: dir, SCRIPTS: scripts };
  const lines = Object.entries(values).map(([name, value]) => `${name}=${shellWord(value)}\n`);
  writePrivate(fileOf(dir, "session.env"), lines.join(""));
  // A pane that has ended already is the watcher's to report.
  unlessGone(() =>
    tmux(["set-option", "-p", "-t", pane, OPTION, encodeURIComponent(JSON.stringify(session))])
  );
}

/** The sessions whose panes are open on this tmux server. */
export function openSessions(): Session[] {
  const values = new Set(tmux(["list-panes", "-a", "-F", `#{${OPTION}}`]).split("\n"));
  return [...values].flatMap((value) =>
    catching((error) => error instanceof URIError, () => parseJson(decodeURIComponent(value))) ?? []
  );
}

/** The open session of a directory, if tmux can be reached and has one. */
export function sessionAt(dir: string): Session | undefined {
  return unlessGone(openSessions)?.find((session) => session.dir === dir);
}

/** This user's session directories, oldest first. */
export function sessionDirs(env: Env): string[] {
  return findOwnTempDirs(ROOT_NAME, env).flatMap((root) =>
    listNames(root).sort().map((name) => join(root, name))
  )
    .filter((dir) => timeOf(dir, "session.env"));
}

/** The directory that a user means by its path or by its pane's id. */
export function sessionDirNamed(name: string, { cwd }: Context): string {
  const dir = /^%\d+$/.test(name)
    ? openSessions().find(({ pane }) => pane === name)?.dir
    : resolve(cwd, name);
  if (dir && timeOf(dir, "session.env")) return dir;
  throw new PaneError(`${quote(name)} is no session's directory or pane: \`delegate pane list\` shows them`);
}

/** Marks the start of a task: the last one's verdict goes, and the deadline runs anew. */
export function beginTask(dir: string): void {
  remove(fileOf(dir, "done"));
  remove(fileOf(dir, "failed"));
  replaceFile(fileOf(dir, "task"), "");
}

/** Keeps a copy of the pane's text, if it still has any. */
export function saveScreen(dir: string, pane: string): void {
  const text = unlessGone(() => readPane(pane, SCREEN_LINES));
  if (text !== undefined) bestEffort(() => replaceFile(fileOf(dir, "screen.txt"), text));
}

/** How a session's last task stands, and why if it failed. */
export interface PaneState {
  state: "idle" | "running" | "done" | "failed" | "closed";
  reason: string | null;
}

/** Reads the state from the session's files. */
export function stateOf(dir: string, isOpen: boolean): PaneState {
  const reason = readText(fileOf(dir, "failed"))?.trim() ?? null;
  if (reason !== null) return { state: "failed", reason };
  if (timeOf(dir, "done")) return { state: "done", reason };
  return { state: !isOpen ? "closed" : timeOf(dir, "task") ? "running" : "idle", reason };
}
