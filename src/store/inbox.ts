// The messages that `steer` leaves for a live run. A file's name says whether the worker has it.
import { listNames, makePrivateDir, readText, remove, replaceFile, stat } from "../system/files.ts";
import { ifExists } from "../system/errors.ts";
import { join } from "../system/path.ts";
import { runFile } from "./files.ts";

/** One message. Its id is a UUID that sorts by time. */
export interface Message {
  id: string;
  text: string;
  isRead: boolean;
}

function pathOf(dir: string, id: string, state: "unread" | "read"): string {
  return join(runFile(dir, "inbox"), `${id}.${state}`);
}

/** Leaves a message, and gives its id. */
export function post(dir: string, text: string): string {
  const time = Date.now().toString(16).padStart(12, "0");
  const id = `${time.slice(0, 8)}-${time.slice(8)}${crypto.randomUUID().slice(13)}`;
  makePrivateDir(runFile(dir, "inbox"));
  replaceFile(pathOf(dir, id, "unread"), text);
  return id;
}

/** A run's messages, oldest first. */
export function messagesOf(dir: string): Message[] {
  const folder = runFile(dir, "inbox");
  return listNames(folder).sort().flatMap((name) => {
    const [, id, state] = /^([\da-f-]{36})\.(read|unread)$/.exec(name) ?? [];
    const text = id && readText(join(folder, name));
    return text ? [{ id, text, isRead: state === "read" }] : [];
  });
}

export function markRead(dir: string, id: string): void {
  ifExists(() => Deno.renameSync(pathOf(dir, id, "unread"), pathOf(dir, id, "read")));
}

export function isRead(dir: string, id: string): boolean {
  return stat(pathOf(dir, id, "read")) !== undefined;
}

/** Takes back a message that the worker never got. */
export function withdraw(dir: string, id: string): void {
  remove(pathOf(dir, id, "unread"));
}
