import manifest from "../../package.json" with { type: "json" };

/** Delegate's own version. */
export const version: string = manifest.version;

/** The Deno that we are built and tested on. */
export const pinnedDeno: string = manifest.optionalDependencies.deno;
