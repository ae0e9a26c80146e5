import { encode } from "../system/text.ts";

/** Runs a command on a text as its stdin, which must be piped. */
export async function outputFor(command: Deno.Command, input: string): Promise<Deno.CommandOutput> {
  const child = command.spawn();
  const writer = child.stdin.getWriter();
  try {
    await writer.write(encode(input));
    await writer.close();
  } catch (error) {
    // A program that fails may exit without reading. Its own message says more than the broken pipe.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
  return await child.output();
}
