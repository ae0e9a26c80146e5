// Operations that load when they are called, so that a run does not start with them.

function onDemand<Args extends unknown[], Result>(
  load: () => Promise<(...args: Args) => Promise<Result>>,
): (...args: Args) => Promise<Result> {
  return async (...args) => await (await load())(...args);
}

export const apply = onDemand(async () => (await import("./landing/apply.ts")).apply);
export const undo = onDemand(async () => (await import("./landing/undo.ts")).undo);
export const verify = onDemand(async () => (await import("./verify.ts")).verify);
export const proposeDefaults = onDemand(async () => (await import("./init.ts")).proposeDefaults);
export const acceptDefaults = onDemand(async () => (await import("./init.ts")).acceptDefaults);
export const steer = onDemand(async () => (await import("./steer.ts")).steer);
export const reviewRequest = onDemand(async () => (await import("./review/request.ts")).reviewRequest);
export const review = onDemand(async () => (await import("./review/request.ts")).review);
