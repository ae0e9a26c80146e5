import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { exists } from "../support/scratch.ts";
import { pages, readPage, withoutBlocks } from "./pages.ts";

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  return [...withoutBlocks(readPage(page)).matchAll(/^#+ (.*)$/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return exists(join(checkout, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

Deno.test("docs: every relative link leads to a file, and to a heading that it has", () => {
  const links = pages.flatMap((page) =>
    [...withoutBlocks(readPage(page)).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => [page, link])
  );
  assert(links.length);
  assert.deepEqual(links.filter(([page, link]) => !leadsSomewhere(page, link)), []);
});

Deno.test("docs: the README lists every page", () => {
  const readme = readPage("README.md");
  assert.deepEqual(pages.filter((page) => page !== "README.md" && !readme.includes(`(${page})`)), []);
});
