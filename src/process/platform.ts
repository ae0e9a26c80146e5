import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import type { Platform } from "./types.ts";
import { windows } from "./windows.ts";

/** This system's way to start and end a process tree. */
export const platform: Platform = Deno.build.os === "windows"
  ? windows
  : Deno.build.os === "linux"
  ? linux
  : macos;
