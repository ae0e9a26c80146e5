/** How many tasks run at once, unless the caller says. */
export const DEFAULT_JOBS = 4;
