export { type InstallReport, installSkills, uninstallSkills } from "./install.ts";
export { version } from "./versions.ts";
