/** The patch's name in the run's directory. */
export const PATCH_FILE = "changes.patch";

/** The name of the folder, in the run's directory, with the raw bytes of changed files. */
export const SNAPSHOT_DIR = "snapshot";

/** The file in that folder that lists them. */
export const MANIFEST_FILE = "manifest.json";
