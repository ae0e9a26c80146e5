// Runs each page's shell examples, in order, in one world. `<!-- not run: REASON -->` above a block leaves it out.
import { needs } from "../support/programs.ts";
import { blocksOf, pages } from "./pages.ts";
import { PROGRAMS, ReaderWorld } from "./world.ts";

/** What a page takes its reader to have already. */
const GIVEN: Record<string, (w: ReaderWorld) => unknown> = {
  "docs/agents.md": (w) => w.write("brief.md", "Fix the test.\n"),
  "docs/batches.md": (w) => {
    w.write("tasks.yaml", blocksOf("docs/batches.md").find(({ language }) => language === "yaml")!.body);
    w.write("briefs/invoices.md", "Convert the invoices.\n");
    w.env.INDEX = "2";
  },
  "docs/checks.md": (w) => w.sh("mkdir -p ~/.cache/go-build ~/go"),
  "docs/panes.md": (w) => w.shows(w.main, /❯/),
  "docs/relay.md": (w) => w.follows("delegate install codex-delegate"),
  "docs/scripts.md": (w) => w.follows("delegate install delegate-chore"),
};

/** A `console` block shows output too: its commands are the lines after a prompt. */
function commandsOf({ language, body }) {
  return language === "console" ? body.match(/(?<=^\$ )(.*\\\n)*.*/gm).join("\n") : body;
}

for (const page of pages) {
  const examples = blocksOf(page).filter(({ language }) => /^(sh|bash|shell|console)$/.test(language));
  for (const { place, notRun } of examples) {
    if (notRun) Deno.test.ignore(`docs: the example at ${place} (${notRun})`, () => {});
  }
  const scripts = examples.filter(({ notRun }) => !notRun).map(commandsOf);
  if (!scripts.length) continue;
  needs(PROGRAMS)(`docs: the examples of ${page} work`, async () => {
    await using w = new ReaderWorld();
    w.addAgentsOf(scripts.join("\n"));
    await GIVEN[page]?.(w);
    for (const script of scripts) await w.follows(script);
  });
}
