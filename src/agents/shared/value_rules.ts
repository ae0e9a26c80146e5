// What a value must look like to go on a CLI's command line. None of these can be read as an option.
import type { ValueRule } from "../../system/flags.ts";

/** Letters, digits and the given punctuation. */
export function nameRule(punctuation: string): ValueRule {
  return {
    allowed: new RegExp(`^[A-Za-z0-9][A-Za-z0-9${punctuation.replace(/[\][\\-]/g, "\\$&")}]*$`),
    rule: `contains unsupported characters: start with a letter or digit, then use those and ${punctuation}`,
  };
}

/** A model's name, with any `extra` punctuation that the CLI's names hold. */
export function modelRule(extra: string = ""): ValueRule {
  return nameRule(`._:/-${extra}`);
}

export const SESSION_RULE: ValueRule = nameRule("._:-");

export const TEXT_RULE: ValueRule = { allowed: /^[^-]/, rule: "must not start with -" };

/** For a CLI that leaves it to the model which efforts there are. */
export const EFFORT_RULE: ValueRule = {
  allowed: /^[A-Za-z][A-Za-z0-9-]*$/,
  rule: "contains unsupported characters: use one word, such as high",
};

export const COUNT_RULE: ValueRule = { allowed: /^[1-9]\d{0,14}$/, rule: "must be a positive integer" };
