import type { Env } from "../../system/context.ts";
import { quote } from "../../system/text.ts";
import { type Document, fieldText } from "./documents.ts";
import { EXIT, ScriptError } from "./exit_codes.ts";
import { numberSetting } from "./script.ts";

/** The part of a document that a selector names. */
export interface Selection {
  text: string;
  /** Whether it is a digest that leaves something out. */
  abridged?: boolean;
  /** For `auto` and `decision`: the size below which a response is shown whole, and whether this one was. */
  threshold?: number;
  inline?: boolean;
}

const NO_SUCH_SECTION = 5;
const DIGESTS = new Map([["auto", ["Summary"]], ["decision", ["Summary", "Findings", "Blockers"]]]);
const META = {
  request: ["protocol_version", "type", "task_type", "model", "task_type_chain", "requester_session_id"],
  response: ["protocol_version", "type", "status", "responder_session_id"],
};

type Kind = keyof typeof META;

function inlineMax(env: Env): number {
  return numberSetting("DELEGATE_RESPONSE_INLINE_MAX", 10240, env);
}

function everything({ sections }: Document): string {
  return sections.map((text, at) => `===== section[${at}] =====\n${text}`).join("\n");
}

/** The first `count` code points of a text. */
function clip(text: string, count: number): string {
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++) {
    end += text.codePointAt(end)! > 0xffff ? 2 : 1;
  }
  return text.slice(0, end);
}

function digest(document: Document, names: string[], threshold: number): Selection {
  const { sections, index, bytes, fields } = document;
  const status = `status: ${fieldText(fields.status)}`;
  if (bytes < threshold) return { text: `${status}\n${everything(document)}`, threshold, inline: true };
  const lines = [status, "===== index =====", index];
  let whole = 0;
  for (const name of names) {
    const heading = new RegExp(`^#+[ \\t]+${name}[ \\t]*(\\n|$)`);
    const at = sections.findIndex((text) => heading.test(text));
    if (at < 0) continue;
    const shown = name === "Summary" ? sections[at] : clip(sections[at], threshold);
    lines.push(`===== section[${at}] (${name}) =====`, shown);
    if (shown === sections[at]) whole++;
    else lines.push(`(cut; read section ${at} for all of it)`);
  }
  lines.push(`(${sections.length} sections; read one with: read-response.sh <response_file> <N>)`);
  return { text: lines.join("\n"), abridged: whole < sections.length, threshold, inline: false };
}

/** Refuses a selector that no document of this kind could answer. */
export function checkSelector(kind: Kind, selector: string, env: Env): void {
  const names = ["index", "meta", "all", ...kind === "response" ? ["status", ...DIGESTS.keys()] : []];
  if (!names.includes(selector) && !/^\d+$/.test(selector)) {
    throw new ScriptError(
      `unknown selector ${quote(selector)}: use ${names.join(", ")} or a section number`,
      EXIT.failure,
    );
  }
  if (DIGESTS.has(selector)) inlineMax(env);
}

/** Applies a selector. */
export function select(kind: Kind, document: Document, selector: string, env: Env): Selection {
  checkSelector(kind, selector, env);
  const { fields, sections } = document;
  if (DIGESTS.has(selector)) return digest(document, DIGESTS.get(selector)!, inlineMax(env));
  if (selector === "all") return { text: everything(document) };
  if (selector === "index" || selector === "status") return { text: fieldText(fields[selector]) };
  if (selector === "meta") {
    return {
      text: JSON.stringify(
        Object.fromEntries(META[kind].map((name) => [name, fields[name] ?? null])),
        null,
        2,
      ),
    };
  }
  if (Number(selector) < sections.length) return { text: sections[Number(selector)] };
  throw new ScriptError(
    `there is no section ${selector}: the ${kind} has ${sections.length}, from 0`,
    NO_SUCH_SECTION,
  );
}
