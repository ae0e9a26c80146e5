import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { listedCommands } from "../table.ts";

export const flags = {} satisfies FlagTable;

export const help: Help = {
  usage: "bash|zsh|fish",
  about: "Prints the script that completes commands and options in your shell.",
  example: "source <(delegate completions bash)",
};

/** What may follow each run of words, the empty one first. */
type Completions = [words: string, next: string[]][];

async function completions(): Promise<Completions> {
  const table = new Map<string, Set<string>>([["", new Set(["--help", "--version"])]]);
  const add = (after: string, ...next: string[]): void =>
    void table.set(after, new Set([...table.get(after) ?? [], ...next]));
  for (const [name, [, load]] of listedCommands()) {
    const [first, second] = name.split(" ");
    const { flags, help } = await load();
    add("", first);
    if (second) add(first, second);
    add(
      name,
      ...[...Object.keys(flags), "json", "help"].map((flag) => `--${flag}`),
      ...help.usage.includes("RUN") ? ["last"] : [],
    );
  }
  return Array.from(table, ([words, next]) => [words, [...next]]);
}

/** The branches of a `case` over the words so far, longest first. */
function branches(table: Completions): string {
  return table.toSorted(([a], [b]) => b.length - a.length)
    .map(([words, next]) => `    ${words ? `"${words} "*` : '" "'}) next="${next.join(" ")}" ;;`).join("\n");
}

const SCRIPTS: Record<string, (table: Completions) => string> = {
  bash: (table) => `_delegate() {
  local next=
  case "\${COMP_WORDS[*]:1:COMP_CWORD-1} " in
${branches(table)}
  esac
  COMPREPLY=($(compgen -W "$next" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _delegate delegate
`,
  zsh: (table) => `#compdef delegate
_delegate() {
  local next=
  case "\${words[2,CURRENT-1]} " in
${branches(table)}
  esac
  compadd -- \${=next} || _files
}
compdef _delegate delegate
`,
  fish: (table) =>
    table.map(([words, next]) => {
      const when = words
        ? words.split(" ").map((word) => `__fish_seen_subcommand_from ${word}`).join("; and ")
        : "__fish_use_subcommand";
      return `complete -c delegate -n '${when}' ${words ? "" : "-f "}-a '${next.join(" ")}'\n`;
    }).join(""),
};

/** `delegate completions`. */
export async function run({ words }: Call): Promise<Reply> {
  const [shell = ""] = atMost(1, words);
  if (!Object.hasOwn(SCRIPTS, shell)) {
    throw new DelegateError(`unknown shell ${quote(shell)}: use bash, zsh or fish`);
  }
  const script = SCRIPTS[shell](await completions());
  return { value: { shell, script }, text: script };
}
