export type { CliState } from "./clis.ts";
export { diagnose, type Diagnosis } from "./diagnose.ts";
export type { Observation } from "./observation.ts";
export type { SkillsState } from "./skills.ts";
export type { ToolState } from "./tools.ts";
export { selfTest, type Trial } from "./self_test/self_test.ts";
