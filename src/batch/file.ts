import * as z from "zod/mini";
import { parseJsonc, type UserDocument, validated } from "../config/document.ts";
import { VALUE_RULES } from "../config/rules.ts";
import { parseDuration } from "../system/duration.ts";
import { isDelegateError } from "../system/errors.ts";
import { checkValue } from "../system/flags.ts";
import { readUserText } from "../system/user_text.ts";

export const MAX_TASKS = 2000;

// YAML gives every scalar as text, and people leave the quotes off in JSON.
const text = z.pipe(z.union([z.string(), z.number(), z.boolean()], "must be text"), z.transform(String));
const word = z.pipe(text, z.transform((value) => value.trim()));
const list = z.pipe(
  z.union([z.array(text), text], "must be text or a list of texts"),
  z.transform((value) => value === "" ? [] : [value].flat()),
);
// An accent can be typed as one character or as two, and an id must match either way.
const idOf = (value: string): string => value.trim().normalize();
const ids = z.pipe(list, z.transform((values) => values.map(idOf)));
const yesOrNo = z.pipe(
  z.pipe(word, z.string().check(z.regex(/^(true|false|yes|no)$/i, "must be true or false"))),
  z.transform((value) => /^[ty]/i.test(value)),
);

/** Text that `check` does not refuse, with its refusal as the message. */
function checked(check: (value: string) => unknown): z.ZodMiniType<string> {
  return z.pipe(
    word,
    z.string().check(z.superRefine((value, context) => {
      try {
        check(value);
      } catch (error) {
        if (!isDelegateError(error)) throw error;
        context.addIssue(error.message);
      }
    })),
  );
}

const ruled = (key: keyof typeof VALUE_RULES): z.ZodMiniType<string> =>
  checked((value) => checkValue(key, VALUE_RULES[key], value));
const figure = (key: keyof typeof VALUE_RULES): z.ZodMiniType<number> =>
  z.pipe(ruled(key), z.transform(Number));
const duration = (key: string): z.ZodMiniType<string> => checked((value) => parseDuration(value, key));
const name = (key: string): z.ZodMiniType<string> => checked((value) => checkValue(key, {}, value));
const lowerCase = z.transform((value: string) => value.toLowerCase());

/** A request's settings, as people write them. */
const settings = {
  agent: z.pipe(name("agent"), lowerCase),
  model: name("model"),
  fallback: list,
  lane: name("lane"),
  type: z.pipe(ruled("type"), lowerCase),
  cd: text,
  readOnly: yesOrNo,
  write: yesOrNo,
  allowNet: z.pipe(list, z.transform((hosts) => hosts.map((host) => host.trim()))),
  timeout: duration("timeout"),
  stallTimeout: duration("stallTimeout"),
  maxTurns: figure("maxTurns"),
  maxBudgetUsd: figure("maxBudgetUsd"),
  verify: list,
  rounds: figure("rounds"),
  setup: text,
  allowTestEdits: yesOrNo,
  bestOf: list,
  escalate: name("escalate"),
};
const settingsSchema = z.partial(z.strictObject(settings));
const taskSchema = z.strictObject({
  id: z.pipe(
    z.pipe(text, z.transform(idOf)),
    z.string().check(z.regex(/^[^\s\x00-\x1f\x7f-\x9f]{1,64}$/, "must be one word of at most 64 characters")),
  ),
  ...z.partial(z.strictObject({ brief: text, briefFile: text, needs: ids, ...settings })).shape,
});
const fileSchema = z.strictObject({
  constraints: z.optional(list),
  verify: z.optional(list),
  defaults: z.optional(settingsSchema),
  tasks: z.array(taskSchema).check(
    z.minLength(1),
    z.maxLength(MAX_TASKS, `has more than the limit of ${MAX_TASKS} tasks: split the file`),
  ),
  $schema: z.optional(text),
});

/** The settings of `delegate run`, as a batch file gives them. */
export type WrittenSettings = z.infer<typeof settingsSchema>;
export type WrittenTask = z.infer<typeof taskSchema>;

/** A batch file's content, and the file for placing errors. */
export type BatchFile = z.infer<typeof fileSchema> & { document: UserDocument };

/** The keys that would lift a sandbox, which only the command line may. */
const GRANTS: Record<string, string> = {
  access: "use readOnly or write; a file cannot grant full access, only --full-access can",
  allowwrite: "a file cannot open a directory, which may hold programs that you run: pass --allow-write",
  fullaccess: "a file cannot grant full access: pass --full-access",
  verifyunsandboxed: "a file cannot lift the checks' sandbox: pass --verify-unsandboxed",
  worktree: "every writing task has a worktree: remove this key",
};

/** A key that was left without a value counts as not given. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!value || typeof value !== "object") return value;
  const given = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(given.map(([key, inner]) => [key, withoutBlanks(inner)]));
}

/** Reads a batch file: JSON with comments, or YAML. Errors call it `shownAs`. */
export async function readBatchFile(path: string, shownAs: string = path): Promise<BatchFile> {
  const source = readUserText(path, "the batch file");
  const isJson = /\.jsonc?$/i.test(path) || (!/\.ya?ml$/i.test(path) && /^\s*[{/]/.test(source));
  const document = isJson
    ? parseJsonc(shownAs, source)
    : (await import("../config/yaml_document.ts")).parseYaml(shownAs, source);
  return {
    ...validated({ ...document, value: withoutBlanks(document.value) }, fileSchema, GRANTS),
    document,
  };
}
