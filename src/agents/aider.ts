import { DelegateError } from "../system/errors.ts";
import { join, resolve } from "../system/path.ts";
import { tryReadText } from "../system/readable.ts";
import type { Reader } from "./events.ts";
import { classify } from "./failures.ts";
import { option, plainPrompt, repeated } from "./shared/args.ts";
import { failed, message } from "./shared/make_event.ts";
import { listOption, textOption } from "./shared/options.ts";
import { projectDirs } from "./shared/project_dirs.ts";
import { modelRule, nameRule } from "./shared/value_rules.ts";
import { homePath, ownFolder } from "./shared/footprint.ts";
import { cloudLogins, providerKeys } from "./shared/providers.ts";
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

function reader(): Reader {
  return {
    namesOf: () => [],
    end({ stdout, stderr }) {
      const text = stdout().trim();
      // An error before the last answer was retried with success, or is part of that answer.
      const errors = `${text.split(ANSWERED).at(-1)}\n${stderr}`.match(GIVING_UP);
      return [message(text), ...errors ? failed(classify(errors.slice(-2).join("\n"))) : []];
    },
  };
}

/** Aider. */
export const aider: Agent = {
  key: "aider",
  title: "Aider",
  binary: "aider",
  install: "python -m pip install aider-install && aider-install",
  login: "aider",
  testedVersion: null,
  capabilities: {
    model: modelRule("@"),
    readOnly: "its dry run",
    sandbox: null,
    usage: null,
    // It runs lint commands, and approves its own edits outside the tree.
    alwaysHasShell: true,
  },

  footprint: (settings) => ({
    ...ownFolder(homePath(settings, ".aider"), "oauth-keys.env"),
    variables: [
      ...providerKeys(settings),
      "AIDER_API_KEY",
      "AIDER_OPENAI_API_KEY",
      "AIDER_ANTHROPIC_API_KEY",
    ],
    credentials: [homePath(settings, ".aider.conf.yml"), ...cloudLogins(settings)],
  }),
  // Paths are from the worker's directory.
  options: {
    apiBase: { type: "text", allowed: /^https?:\/\/\S+$/, rule: "must be an http(s) URL" },
    editFormat: { type: "text", ...nameRule("_-") },
    architect: { type: "boolean" },
    editFiles: { type: "list" },
    readFiles: { type: "list" },
    subtreeOnly: { type: "boolean" },
    historyFile: { type: "text" },
    /** Add a writing run to the chat history in the repository, from which it can be resumed. */
    keepHistory: { type: "boolean" },
  },

  check(settings) {
    const { access, options } = settings;
    if (options?.architect && options.editFormat) {
      throw new DelegateError("--architect and --edit-format are mutually exclusive: pass only one");
    }
    for (const dir of access === "read" ? projectDirs(settings) : []) {
      for (const [name, setting] of Object.entries(COMMAND_SETTINGS)) {
        const found = setting.exec(tryReadText(join(dir, name)) ?? "")?.[1];
        if (!found) continue;
        throw new DelegateError(
          `${
            join(dir, name)
          } sets ${found}, which runs commands in a read-only run: remove it, or choose another CLI`,
        );
      }
    }
  },

  launch(settings, { brief, briefPath, privateDir }) {
    const { access, cwd, model, resumeLast, options = {} } = settings;
    const reading = access === "read";
    const paths = (name: string): string[] => listOption(settings, name).map((path) => resolve(cwd, path));
    const named = textOption(settings, "historyFile");
    const usesRepoHistory = resumeLast || (options.keepHistory && !reading);
    const history = named ? resolve(cwd, named) : !usesRepoHistory && join(privateDir, "aider-chat.md");
    const prompt = plainPrompt(brief);
    const promptPath = prompt === brief ? briefPath : join(privateDir, "aider-message.txt");
    return {
      args: [
        ...["--yes-always", ...TURNED_OFF.split(" ").map((name) => `--no-${name}`)],
        ...option("--model", model),
        ...option("--openai-api-base", options.apiBase),
        ...option("--architect", options.architect),
        ...option("--edit-format", options.editFormat),
        ...option("--subtree-only", options.subtreeOnly),
        ...reading ? ["--dry-run", "--no-auto-lint", "--no-auto-test"] : [],
        ...option("--restore-chat-history", resumeLast),
        ...option("--chat-history-file", history),
        ...["--input-history-file", join(privateDir, "aider-input.txt")],
        ...repeated("--read", paths("readFiles")),
        ...repeated("--file", paths("editFiles")),
        ...["--message-file", promptPath],
      ],
      files: prompt === brief ? {} : { [promptPath]: prompt },
      // The cache's number depends on the release and on its parser package.
      ownFiles: [".aider.chat.history.md", ".aider.tags.cache.v3", ".aider.tags.cache.v4"],
      enforcedBy: reading ? "Aider's dry run" : null,
    };
  },

  reader,
};
