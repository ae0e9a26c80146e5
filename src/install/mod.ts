export { type InstallReport, installSkills, uninstallSkills } from "./install.ts";
export { version } from "./versions.ts";
export { codexTimeLimit } from "./callers/codex.ts";
export { installedCallers, register, type Registration, unregister } from "./register.ts";
