export { findType } from "./find_type.ts";
export type { Scope } from "./lanes/files.ts";
export {
  type ConfigChange,
  type ConfigSummary,
  type ConfigText,
  laneAgents,
  type LaneListing,
  listLanes,
  removeLane,
  replaceConfig,
  setLane,
  trustProjectConfig,
  validateConfig,
  validateConfigsInForce,
} from "./lanes/operations.ts";
export { type Route, routeModel } from "./models.ts";
export { estimateCost } from "./prices.ts";
export { type TaskType, taskType } from "./task_types.ts";
