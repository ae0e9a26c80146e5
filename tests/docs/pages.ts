// The manual's pages, and the fenced blocks in them.
import { join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { listNames } from "../../src/system/files.ts";
import { readText } from "../support/scratch.ts";

const FENCE = /(?:^ *<!-- not run: (.+) -->\n+)?^( *)```(\w*)\n([^]*?)^\2```$/gm;

const markdownIn = (dir) =>
  listNames(join(checkout, dir)).filter((name) => name.endsWith(".md")).sort().map((name) => join(dir, name));

/** Each page, by its path in the checkout. */
export const pages = [...markdownIn("."), ...markdownIn("docs")];

export const readPage = (page) => readText(join(checkout, page));

export const withoutBlocks = (text) => text.replace(FENCE, "");

/** A page's blocks. `notRun` is the reason in a `<!-- not run: REASON -->` above one. */
export function blocksOf(page) {
  const text = readPage(page);
  return [...text.matchAll(FENCE)].map(({ 1: notRun, 2: indent, 3: language, 4: body, index }) => ({
    place: `${page}:${text.slice(0, index).split("\n").length}`,
    language,
    body: body.replace(new RegExp(`^${indent}`, "gm"), ""),
    notRun,
  }));
}
