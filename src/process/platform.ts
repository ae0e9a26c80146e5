import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import { windows } from "./windows.ts";

/** What each system does its own way in starting and ending a process tree. */
export interface Platform {
  /** The argv that starts a program. */
  command(path: string, args: string[]): string[];
  /** Starts to keep track of everything that we start, even past our own death. */
  contain(marker: string, testament?: Testament): Containment;
}

/** A file that is renamed from `draft` to `path` after our death. */
export interface Testament {
  draft: string;
  path: string;
}

/** The hold on one run's processes. Each has the variable `marker` in its environment. */
export interface Containment extends Disposable {
  /** Whether a child should lead a process group of its own. */
  detached: boolean;
  /** Notes a child that we have started, and one that has ended. */
  adopt(pid: number): void;
  forget(pid: number): void;
  /** Signals a child and its group. */
  signal(pid: number, signal: "SIGTERM" | "SIGKILL"): void;
  /** Collects the orphans that have exited. */
  reap(): void;
  /** Kills whatever the children that have ended left behind. */
  killStrays(): Promise<void>;
}

export const platform: Platform = Deno.build.os === "windows"
  ? windows
  : Deno.build.os === "linux"
  ? linux
  : macos;
