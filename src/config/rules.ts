// What a request's values must look like where they are given as text: on a command line, or in a batch file.
import { COUNT_RULE } from "../agents/shared/value_rules.ts";
import type { ValueRule } from "../system/flags.ts";

export const VALUE_RULES = {
  type: { allowed: /^[\w.-]{1,64}$/, rule: "must be a short name such as chore" },
  name: {
    allowed: /^(?!last$)[A-Za-z0-9][\w.-]{0,63}$/i,
    rule: "must be a short name such as paging, and not last",
  },
  allowNet: {
    allowed: /^(\*\.)?[A-Za-z0-9][A-Za-z0-9.-]*$/,
    rule: "must be a host name such as example.com or *.example.com",
  },
  keepEnv: { allowed: /^[A-Za-z_][A-Za-z0-9_]*$/, rule: "must be the name of an environment variable" },
  maxTurns: COUNT_RULE,
  maxBudgetUsd: {
    allowed: /^(?=.*[1-9])(0|[1-9]\d{0,14})(\.\d{1,15})?$/,
    rule: "must be a positive decimal number, such as 10 or 0.5",
  },
  bestOf: { allowed: /^([1-8]|(?![-+.\d\s]*$)[^]+)$/, rule: "must be from 1 to 8, or a list of workers" },
  rounds: { allowed: /^([1-9]|1\d|20)$/, rule: "must be from 1 to 20" },
} satisfies Record<string, ValueRule>;
