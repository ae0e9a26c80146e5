/** A child's stdin. Writes are delivered in order. */
export interface InputPipe {
  write(bytes: Uint8Array): Promise<void>;
  /** Closes the pipe after the writes so far. A second call does nothing more. */
  end(): Promise<void>;
}

/** Takes over a child's stdin. A program is free to exit without reading it, so a broken pipe is no error. */
export function inputPipe(child: Deno.ChildProcess): InputPipe {
  const writer = child.stdin.getWriter();
  const unlessBroken = (error: unknown): void => {
    // A stream's size is null once the pipe under it has failed.
    if (writer.desiredSize !== null) throw error;
  };
  let ended: Promise<void> | undefined;
  return {
    write: (bytes) => writer.write(bytes).catch(unlessBroken),
    end: () => ended ??= writer.close().catch(unlessBroken),
  };
}

async function feed(child: Deno.ChildProcess, input: Iterable<Uint8Array>): Promise<void> {
  const pipe = inputPipe(child);
  try {
    for (const chunk of input) if (chunk.length) await pipe.write(chunk);
  } finally {
    await pipe.end();
  }
}

/** Runs a command, whose stdin must be piped, on some input. */
export async function outputWithInput(
  command: Deno.Command,
  input: Iterable<Uint8Array>,
): Promise<Deno.CommandOutput> {
  const child = command.spawn();
  const [output] = await Promise.all([child.output(), feed(child, input)]);
  return output;
}
