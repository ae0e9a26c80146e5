// Edits a user's JSON file, and leaves the rest of it as it was.

/** What formatters allow a line. */
const WIDTH = 80;
const SHORT_LIST = /^(.*)\[\s*\n\s*("[^\n]*"(?:,\s*\n\s*"[^\n]*")*)\s*\n\s*\]/gm;

/** The text with one value set or, with undefined, removed. Its comments, indent and line ends stay. */
export async function editJson(text: string, path: (string | number)[], value: unknown): Promise<string> {
  const { applyEdits, modify } = await import("jsonc-parser");
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const [, bom, rest] = /^(\ufeff?)(.*)$/s.exec(text)!;
  // A project's formatter would put a short list on one line.
  const joined = (whole: string, lead: string, items: string): string => {
    const line = `${lead}[${items.replace(/,\s*\n\s*/g, ", ")}]`;
    return line.length < WIDTH ? line : whole;
  };
  const edits = modify(rest, path, value, { formattingOptions });
  return bom +
    applyEdits(rest, edits.map((edit) => ({ ...edit, content: edit.content.replace(SHORT_LIST, joined) })));
}
