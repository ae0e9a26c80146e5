// Every parser of text, with the pieces that its grammar is made of. `parse` may throw only a refusal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { classify } from "../../src/agents/failures.ts";
import { refuseSavedRules } from "../../src/agents/codex/rules.ts";
import { agents } from "../../src/agents/table.ts";
import { readBatchFile } from "../../src/batch/file.ts";
import { sortTasks } from "../../src/batch/graph.ts";
import { excerptOf } from "../../src/engine/checks/excerpt.ts";
import { flagsForDenials } from "../../src/confine/denials.ts";
import { expandPatterns } from "../../src/confine/glob.ts";
import { maskSettings } from "../../src/confine/masks.ts";
import { registryHosts } from "../../src/confine/registries.ts";
import { secretsOfProject } from "../../src/engine/secrets/known.ts";
import { codexConfig } from "../../src/install/callers/codex.ts";
import { restoringEdits, scriptsIn } from "../../src/engine/checks/judging_files.ts";
import { parseWorker } from "../../src/runs/choose_worker.ts";
import { runFlags, settingsFrom } from "../../src/doors/cli/runs/flags.ts";
import { parseConfig } from "../../src/config/lanes/parse.ts";
import { routeModel } from "../../src/config/models.ts";
import { readReport } from "../../src/engine/verdict/report.ts";
import { parseLine } from "../../src/engine/stream/parse_line.ts";
import { indexOf, splitSections } from "../../src/markdown/sections.ts";
import { bodyOf, summaryOf } from "../../src/markdown/summary.ts";
import { plainTitle } from "../../src/markdown/title.ts";
import { readInput } from "../../src/panes/input.ts";
import { readDocument } from "../../src/doors/scripts/documents.ts";
import { readJsonScript } from "../../src/doors/scripts/read_json.ts";
import { select } from "../../src/doors/scripts/select.ts";
import { formatDuration, parseDuration } from "../../src/system/duration.ts";
import { DelegateError } from "../../src/system/errors.ts";
import { fit } from "../../src/system/fit.ts";
import { parseFlags } from "../../src/system/flags.ts";
import { oneLine, printable } from "../../src/system/text.ts";
import { splitPatch } from "../../src/workspace/git/file_patches.ts";
import { namedRevisions } from "../../src/workspace/git/history.ts";

/** An empty directory, for the parsers that read a file. */
export const dir = Deno.makeTempDirSync({ prefix: "delegate-fuzz-" });
addEventListener("unload", () => Deno.removeSync(dir, { recursive: true }));
Deno.mkdirSync(join(dir, ".codex/rules"), { recursive: true });

const context = { cwd: dir, env: { HOME: join(dir, "home") } };

function saved(name, text) {
  Deno.writeTextFileSync(join(dir, name), text);
  return join(dir, name);
}

/** Pieces, from a text that has `¦` between them. Every grammar gets white space and odd characters too. */
const pieces = (
  text,
) => [...text.split("¦"), " ", "\t", "\n", "\r", "a", "1", "é", "😀", "\ud800", "\u2028", "\0"];

const JSON_PIECES = `{¦}¦[¦]¦"¦\\¦:¦,¦{"a":¦"a"¦"a":1,¦null¦1e999¦{}¦\\u00¦"__proto__":¦{"toString":1}`;
const INLINE = "*¦**¦_¦__¦~~¦`¦``¦[¦]¦(¦)¦](¦![¦<¦>¦<https:¦\\¦#";

export const ending = (text) => ({
  succeeded: text.length % 2 === 0,
  finalText: () => text,
  stdout: () => text,
  stderr: text.slice(-65536),
  context: { brief: "", dir, privateDir: dir, briefPath: "", finalPath: "", guards: () => ({}) },
});

const batchFile = (name) => async (text) => sortTasks(await readBatchFile(saved(name, text)));

export const TARGETS = {
  "event line": {
    pieces: pieces(JSON_PIECES),
    samples: ['junk {"type":"result","a":{"b":"}"}}{"type":"end"}'],
    parse: (text) => assert.ok(parseLine(text).every((event) => event && typeof event === "object")),
  },
  "a CLI's plain output": {
    pieces: pieces(
      `${JSON_PIECES}¦Unknown model: '¦'¦Available:¦Cannot use this model: ¦. Available models: ¦Tokens: ¦ sent¦` +
        "litellm.¦Error¦Error: No session¦ matched¦Turn limit of¦error: failed to run prompt: ¦\n{\n¦\n}\n",
    ),
    samples: ['{\n"response":"Done.","sessionId":"sess_1","usage":{"inputTokens":1}}'],
    parse(text) {
      for (const agent of Object.values(agents)) {
        agent.reader({ ...context, access: "write" }).end?.(ending(text));
      }
    },
  },
  sections: {
    pieces: pieces(`${INLINE}¦# ¦\n# ¦Summary¦---¦-¦=¦\n=¦\`\`\`¦~~~¦> ¦- ¦1. ¦    ¦a:¦\ufeff`),
    samples: ["---\na: 1\n---\n# Summary #\nText\n\nTitle\n---\n```\n# code\n```\n"],
    parse(text) {
      const sections = splitSections(text);
      const visible = (text) => text.replace(/\s/g, "");
      assert.ok(visible(sections.map(({ text }) => text).join("")) === visible(text), "text was lost");
      assert.equal(indexOf(sections).split("\n").length, sections.length || 1);
      sections.forEach(bodyOf);
      assert.ok(summaryOf(text).length <= 1501);
    },
  },
  title: {
    pieces: pieces(INLINE),
    samples: ["**[`a_b`](https://example.com/(x))** _c_"],
    parse: (text) => assert.ok(plainTitle(text).length <= text.length),
  },
  "report header": {
    pieces: pieces(`---¦---\n¦status:¦---\nstatus:¦completed¦"¦'¦{"report_markdown":¦"status":¦}¦{`),
    samples: ["Hello.\n---\nstatus: partial\n---\nText", '{"status":"completed","report_markdown":"Text"}'],
    parse(message) {
      assert.equal(typeof readReport({ message } as never, { structured: true } as never).report, "string");
    },
  },
  "read-json": {
    pieces: pieces(JSON_PIECES),
    samples: ['{"a":{"a":[1,"\\\\",{"a":"\\""}],"b":null},"c":12345678901234567890}'],
    parse: (text) =>
      readJsonScript({
        args: [text.length % 2 ? ".a.a" : ".", saved("any.json", text)],
        script: "read-json",
        ...context,
      }),
  },
  response: {
    pieces: pieces(`${JSON_PIECES}¦{"sections":[¦"status":¦"index":¦"# Summary¦#`),
    samples: ['{"status":"completed","index":"# 0. Summary","sections":["# Summary\\nDone."]}'],
    parse(text) {
      const document = readDocument(saved("res.json", text), "the response");
      for (const selector of ["meta", "all", "decision", "status", "0"]) {
        select("response", document, selector, {});
      }
    },
  },
  flags: {
    pieces: pieces(
      `-¦--¦=¦,¦[¦]¦--model=¦--fallback=¦--json¦\n--verify\nx¦${
        Object.keys(runFlags).map((name) => `--${name}`).join("¦")
      }`,
    ),
    samples: ["--model\nopus@high\n--fallback=a,b[c,d]\n--timeout\n1h\n--verify\nx\n--rounds=2\ntext"],
    parse: (text) => settingsFrom(parseFlags(text.split("\n"), runFlags).flags),
  },
  duration: {
    pieces: pieces("h¦m¦s¦0¦9¦-¦.¦596¦e"),
    samples: ["1h30m5s"],
    parse(text) {
      const ms = parseDuration(text, "it");
      assert.ok(ms < 2 ** 31 && parseDuration(formatDuration(ms), "it") === ms);
    },
  },
  "model name": {
    pieces: pieces("cursor-¦devin-¦gpt¦swe¦grok-4.6¦-fast¦-high¦@¦high¦:¦codex:¦constructor¦-¦[¦]¦/"),
    samples: ["cursor-grok-4.6-fast@high", "codex:o3@low"],
    async parse(text) {
      await parseWorker(text);
      assert.match(routeModel(text).model, /^[A-Za-z0-9]\S*$/);
    },
  },
  revisions: {
    pieces: pieces("HEAD¦~¦^¦.¦..¦/¦-¦--¦abcdef1¦main"),
    samples: ["Review main...topic, HEAD~2 and 0123abcd."],
    parse: (text) => assert.ok(namedRevisions(text).every((revision) => /^\w\S*$/.test(revision))),
  },
  "a patch for review": {
    pieces: pieces('diff --git ¦a/¦b/¦"¦\\¦\\303¦\\"¦\n¦rename to ¦new file¦@@¦Binary files ¦ differ'),
    samples: ['diff --git "a/\\303\\251" "b/\\303\\251"\nnew file mode 100644\n@@ -0,0 +1 @@\n+x\n'],
    parse: (text) => assert.ok(splitPatch(text).reduce((total, { size }) => total + size, 0) <= text.length),
  },
  "a check's output": {
    pieces: pieces("FAIL ¦not ok ¦1) ¦error:¦\n¦\r¦\x1b[¦____¦---- ¦1:1 error¦ failed¦a.go:1:1: "),
    samples: ["not ok 1 - rounds\n  expected: 1\n# fail 1\n"],
    parse: (text) => assert.ok(excerptOf(text, 1500).join("\n").length <= 1500),
  },
  "a check's scripts": {
    pieces: pieces(`sh ¦node ¦-e ¦A=b ¦&&¦;¦"¦'¦../¦%¦\t¦@`),
    samples: ["CI=1 sh ./check.sh && node --test run.js"],
    parse: (text) => assert.ok(scriptsIn(text, "").every((path) => !/\s/.test(path))),
  },
  "failure wording": {
    pieces: pieces(`no session "¦"¦'¦session '¦ not found¦model¦status ¦HTTP ¦429¦bwrap: ¦rate`),
    samples: ["API Error: 429 rate limit"],
    parse: (text) => assert.ok(classify(text).message.isWellFormed()),
  },
  "text for a terminal": {
    pieces: pieces("\x1b¦\x9b¦\x07¦[2J¦字"),
    samples: ["\x1b[31mred\r\n"],
    parse: (text) => assert.doesNotMatch(printable(text) + oneLine(text) + fit(text, 80), /[\x1b\x9b\x07\r]/),
  },
  "a pane's screen": {
    pieces: pieces("❯¦›¦>¦$¦│¦┃¦➜¦●¦  ¦1. ¦Yes¦y/n¦?¦:¦password¦press enter¦─"),
    samples: ["Trust this folder?\n❯ 1. Yes\n  2. No\n❯ "],
    parse(text) {
      const lines = text.split("\n", 100).map((line) => line.slice(0, 500));
      const cursor = { x: text.length % 20, y: text.length % lines.length };
      assert.match(
        readInput({ lines, solid: lines, ...cursor } as never).state,
        /^(empty|draft|dialog|unknown)$/,
      );
    },
  },
  config: {
    pieces: pieces(`${JSON_PIECES}¦//¦/*¦*/¦"lanes":¦"types":¦"constructor"¦"timeout":¦"sandbox":¦true`),
    samples: [
      '{"version":"delegate-fleet.v1","lanes":{"a":{"implementer":"codex","model":"m","timeout":"1h"}},' +
      '"types":{"b":{"access":"read","headings":["A"]}}}',
    ],
    parse: (text) => parseConfig("config.json", text),
  },
  "batch JSON": {
    pieces: pieces(`${JSON_PIECES}¦//¦/*¦{"tasks":[¦{"id":"a"},¦"needs":`),
    samples: ['{"defaults":{"write":true},"tasks":[{"id":"a","brief":"x"},{"id":"b","needs":["a"]}]}'],
    parse: batchFile("tasks.json"),
  },
  "batch YAML": {
    pieces: pieces(
      `- ¦? ¦: ¦a: ¦[¦]¦{¦}¦,¦&a ¦*a¦*a,¦<<: ¦!!¦!!set ¦|¦>¦#¦'¦"¦---¦%¦~¦\n  ¦tasks:¦id: ¦__proto__`,
    ),
    samples: [
      "defaults: &a\n  write: yes\ntasks:\n  - id: a\n    <<: *a\n    brief: |\n      x\n  - {id: b, needs: [a]}\n",
    ],
    parse: batchFile("tasks.yaml"),
  },
  "Codex's rules": {
    pieces: pieces(`#¦prefix_rule¦(¦)¦decision¦=¦"prompt"`),
    samples: ['# a\nprefix_rule(pattern=["git"], decision="prompt")'],
    parse(text) {
      saved(".codex/rules/a.rules", text);
      refuseSavedRules(context);
    },
  },
  "settings with secrets": {
    pieces: pieces(
      `=¦:¦a=¦TOKEN=¦token: ¦"¦'¦\\¦\\\n¦[¦]¦["¦{¦|\n ¦<<E\n¦E¦://¦@¦#¦$(¦-----BEGIN PRIVATE KEY¦<password>¦eyJ¦Bearer `,
    ),
    samples: [`export A_TOKEN="qu1nce" # mine\nKEYS=['a']\nurl: https://me:qu1nce@example.com\n`],
    parse(text) {
      secretsOfProject([saved(".env", text)]);
      assert.ok(!maskSettings(`LAST_TOKEN=dAms0n\n${text}`).includes("dAms0n"));
    },
  },
  "a registry's settings": {
    pieces: pieces("registry=¦https://¦http://¦@¦/¦.¦-i ¦url = ¦/simple¦#¦;¦*"),
    samples: ["@a:registry=https://me:x@npm.example.com/\n"],
    parse(text) {
      for (const name of [".npmrc", "pyproject.toml", "package.json"]) saved(name, text);
      assert.ok(registryHosts([dir], context.env).every((host) => /^[a-z0-9.-]+$/.test(host)));
    },
  },
  "a deny rule": {
    pieces: pieces("*¦**¦/¦?¦[¦]¦[!¦-¦^¦\\¦(¦{¦.¦z-a"),
    samples: ["**/[a-z]*.env"],
    parse: (text) => expandPatterns([{ base: dir, pattern: text.slice(0, 4096).replaceAll("..", ".") }], dir),
  },
  denials: {
    pieces: pieces(
      `/¦'¦"¦: ¦Permission denied¦Read-only file system¦403 ¦https://¦Could not resolve host: ¦.¦~/`,
    ),
    samples: ["cat: .env: Permission denied\ncurl: (6) Could not resolve host: a.test"],
    parse(text) {
      const policy = {
        writable: [dir],
        readOnly: [],
        hidden: [join(dir, ".env")],
        readable: [],
        allowNet: [],
      };
      assert.ok(flagsForDenials(text, policy as never, dir).every((flag) => flag.startsWith("--allow-")));
    },
  },
  "an edited manifest": {
    pieces: pieces(`${JSON_PIECES}¦"scripts":¦[tool.pytest¦\n[¦test =¦#[cfg(test)]¦mod `),
    samples: ['{"scripts":{"test":"x"}}', "[tool.pytest]\na = 1\n", "#[cfg(test)]\nmod tests {}\n"],
    parse(text) {
      const version = (text) => ({ mode: 0o100644, read: () => new TextEncoder().encode(text) });
      const edits = ["package.json", "Cargo.toml", "a.rs"]
        .map((path) => ({ path, before: version('{"scripts":{}}'), after: version(text) }));
      assert.ok(restoringEdits(edits as never, new Set()).length <= edits.length);
    },
  },
  "Codex's config": {
    pieces: pieces(`[¦]¦[mcp_servers.delegate]¦mcp_servers¦.¦=¦a = 1¦env_vars = ¦"¦"""¦#¦{¦}¦\r\n`),
    samples: ['a = 1 # mine\n[mcp_servers.delegate]\nenv_vars = ["A"]\n\n[b]\nc = "d"\n'],
    async parse(text) {
      saved(".codex/config.toml", text);
      const site = { root: dir, global: false } as never;
      await codexConfig.register(site, { command: "delegate", args: ["mcp"] }, [], context);
    },
  },
  "a project's .env": {
    pieces: pieces("#¦export¦=¦:¦AIDER_¦LINT¦lint¦-¦'"),
    samples: ["export A=1\n# AIDER_LINT=x\n"],
    parse(text) {
      for (const name of [".env", ".aider.conf.yml"]) saved(name, text);
      agents.aider.check!({ ...context, access: "read" });
      agents.gemini.launch({ ...context, access: "read" }, ending("").context);
    },
  },
};

/** Gives a text to a parser, and says whether it was taken or refused. Anything else throws. */
export async function feed(name, text) {
  try {
    await TARGETS[name].parse(text);
    return true;
  } catch (error) {
    if (error instanceof DelegateError) return false;
    throw error;
  }
}
