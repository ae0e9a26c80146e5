// What Claude Code is given on stdin: plain text, or a stream of messages.
import { isBefore } from "../installed.ts";
import type { Image, Launch, Settings } from "../types.ts";

/** The oldest release that was seen to confirm each message. Any other is stopped and resumed instead. */
const CONFIRMS_MESSAGES = "2.1.315";

function userMessage(text: string, uuid: string, images: Image[] = []): string {
  const pictures = images.map(({ format, bytes }) => ({
    type: "image",
    source: { type: "base64", media_type: `image/${format}`, data: bytes.toBase64() },
  }));
  const content = images.length ? [...pictures, { type: "text", text }] : text;
  return `${JSON.stringify({ type: "user", uuid, message: { role: "user", content } })}\n`;
}

/** The part of a launch that carries the brief. */
export function inputFor(
  { steerable, release, images }: Settings,
  brief: string,
): Pick<Launch, "args" | "stdin" | "message"> {
  const staysOpen = steerable && release && !isBefore(release, CONFIRMS_MESSAGES);
  if (!staysOpen && !images?.length) return { args: [], stdin: brief };
  return {
    args: ["--input-format", "stream-json"],
    stdin: userMessage(brief, crypto.randomUUID(), images),
    message: staysOpen ? userMessage : undefined,
  };
}
