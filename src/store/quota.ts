// What each login's subscription was last seen to have left.
import * as z from "zod/mini";
import type { Context } from "../system/context.ts";
import { listNames, makePrivateDir, readJson, replaceJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import { allStores } from "./location.ts";

const quotaSchema = z.object({
  agent: z.string(),
  seenAt: z.string(),
  windows: z.array(z.object({ name: z.string(), usedPercent: z.number(), resetsAt: z.optional(z.string()) })),
  /** The limit that the last turn ran into. A null model is the CLI's default. */
  limit: z.optional(z.object({ model: z.nullable(z.string()), resetsAt: z.string() })),
});

export type Quota = z.infer<typeof quotaSchema>;

function folderOf(store: string): string {
  return join(store, "quota");
}

/** Whether any login has a quota on record. */
export function hasQuotas(store: string): boolean {
  return listNames(folderOf(store)).length > 0;
}

export function readQuota(store: string, login: string): Quota | undefined {
  return quotaSchema.safeParse(readJson(join(folderOf(store), login))).data;
}

export function saveQuota(store: string, login: string, quota: Quota): void {
  makePrivateDir(folderOf(store));
  replaceJson(join(folderOf(store), login), quota);
}

/** Those of every login. */
export function allQuotas(context: Context): Quota[] {
  return allStores(context).flatMap((store) =>
    listNames(folderOf(store)).sort().flatMap((login) => readQuota(store, login) ?? [])
  );
}
