import type { Context } from "../../system/context.ts";
import type { Site } from "../site.ts";

/** The name under which the server is registered. */
export const SERVER_NAME = "delegate";

/** How a caller starts the server. */
export interface ServerEntry {
  command: string;
  args: string[];
}

/** A config file's new text; undefined where nothing is left in it. */
export interface FileChange {
  path: string;
  text: string | undefined;
}

/** An agent that can call Delegate. Its functions write nothing. */
export interface CallerConfig {
  /** What stands under our name in its config, whoever put it there. */
  entry(site: Site, context: Context): Promise<Partial<ServerEntry> | undefined>;
  /** The changes that register the server. `variables` are the names that it must be passed. */
  register(site: Site, server: ServerEntry, variables: string[], context: Context): Promise<FileChange[]>;
  unregister(site: Site, context: Context): Promise<FileChange[]>;
  /** Why it would not load the site's config yet, and the cure. */
  obstacle?(site: Site, context: Context): Promise<string | undefined>;
}
