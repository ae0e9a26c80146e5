import { UserError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { join, resolve } from "../system/path.ts";
import { commonFields, modelFlag, nameFlag, option, plainPrompt, readOnlyFlag } from "./shared/common.ts";
import { classify } from "./failures.ts";
import { projectDirs } from "./shared/project_dirs.ts";
import type { Agent } from "./types.ts";

/** Left on, these would commit, run commands, fetch pages or edit `.gitignore`. */
const TURNED_OFF =
  "suggest-shell-commands auto-commits dirty-commits gitignore analytics check-update detect-urls pretty stream";

/** The project's files, and the settings in them that run a command even in a dry run. No flag undoes them. */
const COMMAND_SETTINGS = {
  ".aider.conf.yml": /^[^#\n\r\u2028\u2029]*?(?<![\w-])(lint|test|load|notifications-command)["']?[ \t]*:/m,
  ".env": /^[^#\n\r\u2028\u2029]*?AIDER_(LINT|TEST|LOAD|NOTIFICATIONS_COMMAND)\b/m,
};

/** It exits 0 after these. Each is a whole line's start, since a report may mention the same words. */
const GIVING_UP = new RegExp(
  `^(${
    [
      /litellm\.\w*(Error|Timeout)\b|The API provider(['’]s servers| is not able| has r| timed out)|Insufficient credits with/,
      /Model \S+ has hit a token limit!|Only \d+ reflections allowed|Empty response received from LLM/,
      /Unable to create .*, skipping edits|Skipping edits to .* that matches gitignore/,
    ].map(({ source }) => source).join("|")
  }).*`,
  "gm",
);
/** Follows each answer of the model. */
const ANSWERED = /^Tokens: \S+ sent/m;

/** Aider. */
export const aider: Agent = {
  key: "aider",
  title: "Aider",
  binary: "aider",
  install: "python -m pip install aider-install && aider-install",
  login: "aider",
  flags: {
    model: modelFlag("@"),
    "api-base": {
      value: "URL",
      allowed: /^https?:\/\/\S+$/,
      rule: "must be an http(s) URL",
      help: "An OpenAI-compatible endpoint.",
    },
    "edit-format": nameFlag("FORMAT", "_-", "Such as diff, whole or udiff."),
    architect: { help: "Plan with one model and edit with another." },
    file: { value: "PATH", repeatable: true, help: "A file to edit, from --cd. Repeatable." },
    read: { value: "PATH", repeatable: true, help: "A file to read, from --cd. Repeatable." },
    "subtree-only": { help: "Consider only the files under --cd." },
    "read-only": readOnlyFlag,
    "resume-last": { help: "Restore the repository's chat history; send only what is new." },
    "history-file": { value: "PATH", help: "Keep the chat history in this file, from --cd." },
  },
  support: { readOnly: "its dry run", sandbox: null, usage: null, ranVersion: null },
  // It runs lint commands, and approves its own edits outside the tree.
  alwaysHasShell: true,
  probeFirst: true,
  // The cache's number depends on the release and on its parser package.
  litter: [".aider.chat.history.md", ".aider.tags.cache.v3", ".aider.tags.cache.v4"],

  check({ access, cwd, relayFlags }) {
    if (relayFlags?.architect && relayFlags["edit-format"]) {
      throw new UserError("--architect and --edit-format are mutually exclusive: pass only one");
    }
    for (const dir of access === "read" ? projectDirs(cwd) : []) {
      for (const [name, setting] of Object.entries(COMMAND_SETTINGS)) {
        const found = setting.exec(readText(join(dir, name)) ?? "")?.[1];
        if (!found) continue;
        throw new UserError(
          `${
            join(dir, name)
          } sets ${found}, which runs commands in a read-only run: remove it, or choose another CLI`,
        );
      }
    }
  },

  launch({ access, cwd, model, resumeLast, relayFlags }, { brief, briefPath, privateDir }) {
    const flags = relayFlags ?? {};
    const reading = access === "read";
    const paths = (name: string, flag: string = `--${name}`): string[] =>
      [flags[name] ?? []].flat().flatMap((path) => [flag, resolve(cwd, path as string)]);
    // Only a relay's writing run, or one that resumes, adds to the history in the repository.
    const keepsHistory = flags["history-file"] || resumeLast || (relayFlags && !reading);
    const message = plainPrompt(brief);
    const messagePath = message === brief ? briefPath : join(privateDir, "aider-message.txt");
    return {
      args: [
        ...["--yes-always", ...TURNED_OFF.split(" ").map((name) => `--no-${name}`)],
        ...option("--model", model),
        ...option("--openai-api-base", flags["api-base"]),
        ...option("--architect", flags.architect),
        ...option("--edit-format", flags["edit-format"]),
        ...option("--subtree-only", flags["subtree-only"]),
        ...reading ? ["--dry-run", "--no-auto-lint", "--no-auto-test"] : [],
        ...option("--restore-chat-history", resumeLast),
        ...keepsHistory
          ? paths("history-file", "--chat-history-file")
          : ["--chat-history-file", join(privateDir, "aider-chat.md")],
        ...["--input-history-file", join(privateDir, "aider-input.txt")],
        ...[...paths("read"), ...paths("file"), "--message-file", messagePath],
      ],
      files: message === brief ? {} : { [messagePath]: message },
      enforcedBy: reading ? "Aider's dry run" : null,
    };
  },

  markers: { every: [] },
  read() {},

  conclude(transcript, { stdout, stderr }) {
    transcript.message = stdout().trim();
    // An error before the last answer was retried with success, or is part of that answer.
    const end = `${transcript.message.split(ANSWERED).at(-1)}\n${stderr}`;
    const errors = end.match(GIVING_UP);
    if (errors) transcript.failure = classify(errors.slice(-2).join("\n"));
  },

  relay: {
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("aider", "aiderVersion", view),
      editFormat: view.flags.architect ? "architect" : view.flags["edit-format"] ?? null,
    }),
  },
};
