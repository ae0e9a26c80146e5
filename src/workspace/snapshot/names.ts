/** The patch's name in the run's directory. */
export const PATCH_FILE = "changes.patch";

/** The name of the folder, in the run's directory, with the raw bytes of changed files. */
export const SNAPSHOT_DIR = "snapshot";

/** The file in that folder that lists them. */
export const MANIFEST_FILE = "manifest.json";

/** The folder with the copies that a run in place takes first. It stands until the run's changes are saved. */
export const BACKUP_DIR = "backup";

/** The folder with the earlier bytes of uncommitted files that someone wrote to after their run was lost. */
export const EARLIER_DIR = "earlier";

/** Describes the view in whose folder it lies, until that view's edits are saved. */
export const VIEW_FILE = "view.json";
