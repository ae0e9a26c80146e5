export { type Checkout, type Environment, inspectCheckout } from "./git/checkout.ts";
export { type Head, headOf, leadsToHead } from "./git/history.ts";
export { repoOf } from "./git/repo.ts";
export type { Change, LineCount, Repo } from "./types.ts";
