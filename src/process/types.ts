import type { Env } from "../system/context.ts";

/** What each system does its own way in starting and ending a process tree. */
export interface Platform {
  /** The argv that starts a program whose environment will be `env`. */
  command(path: string, args: string[], env: Env): string[];
  /** Starts to keep track of everything that we start. If we are killed, that is ended and the file is moved. */
  contain(marker: string, moveIfKilled?: FileMove): Containment;
}

/** A file to rename. */
export interface FileMove {
  from: string;
  to: string;
  /** The promise holds until this is disposed of, which may be after the containment. */
  until: DisposableStack;
}

/** Keeps track of one run's processes. Each has the variable `marker` in its environment. */
export interface Containment extends Disposable {
  /** Whether a child should lead a process group of its own. */
  detached: boolean;
  /** Notes a child that we have started, and one that has ended. */
  adopt(pid: number): void;
  forget(pid: number): void;
  /** Signals a child and its group. */
  signal(pid: number, signal: "SIGTERM" | "SIGKILL"): void;
  /** Sends SIGTERM to what a child runs inside bubblewrap, which would itself die of it and pass nothing on. */
  terminateWrapped?(pid: number): void;
  /** The program that such a child runs, once it has started. */
  programIn?(pid: number): number | undefined;
  /** Has a shell script run if we are killed, once all those processes are gone. It replaces any earlier one. */
  ifKilled?(script: string): void;
  /** Collects the orphans that have exited. */
  reap(): void;
  /** Kills whatever the children that have ended left behind. */
  killStrays(): Promise<void>;
}
