// The settings that a config's defaults, lanes and types may give a run.
import * as z from "zod/mini";
import { parseDuration } from "../../system/duration.ts";
import { catching, isDelegateError } from "../../system/errors.ts";
import { VALUE_RULES } from "../rules.ts";

const text = z.string().check(z.trim(), z.minLength(1));

/** A list of one may be a string. */
function listOf(item: z.ZodMiniType<string, string>): z.ZodMiniType<string[]> {
  return z.pipe(z.transform((value) => typeof value === "string" ? [value] : value), z.array(item));
}

const ruled = ({ allowed, rule }: { allowed: RegExp; rule: string }): typeof text =>
  text.check(z.regex(allowed, rule));
const isDuration = (value: string): boolean =>
  Boolean(catching(isDelegateError, () => parseDuration(value, "")));

/** What a task type may have. */
export const workSettings = z.partial(z.object({
  fallback: listOf(text),
  verify: listOf(text),
  rounds: z.number().check(
    z.refine((n) => VALUE_RULES.rounds.allowed.test(String(n)), VALUE_RULES.rounds.rule),
  ),
  bestOf: z.pipe(
    z.transform((value) => typeof value === "number" ? String(value) : value),
    listOf(ruled(VALUE_RULES.bestOf)),
  ),
  escalate: text,
  allowTestEdits: z.boolean(),
  setup: text,
  timeout: text.check(z.refine(isDuration, "must be a duration such as 90s or 1h30m")),
})).shape;

/** What widens a sandbox. A type is chosen by its name alone, with no sign of what it grants, so it has none of these. */
export const grantSettings = z.partial(z.object({
  verifyUnsandboxed: z.boolean(),
  allowNet: listOf(ruled(VALUE_RULES.allowNet)),
  allowWrite: listOf(text),
  allowRead: listOf(text),
  keepEnv: listOf(ruled(VALUE_RULES.keepEnv)),
})).shape;

export const defaultsSchema = z.strictObject({
  agent: z.optional(text.check(z.toLowerCase())),
  model: z.optional(text),
  ...workSettings,
  ...grantSettings,
});

/** A config's `defaults`. */
export type Defaults = z.infer<typeof defaultsSchema>;
