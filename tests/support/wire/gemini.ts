import { dataEvent, USAGE, type WireFormat } from "../../../src/doctor/self_test/format.ts";

/** Google's Gemini API, with the Gemini CLI's tools. */
export const gemini: WireFormat = {
  name: "gemini",
  path: /:streamGenerateContent$/,
  write: (path, content) => ({ tool: "write_file", input: { file_path: path, content } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  toolResults: (body) =>
    body.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response ?? []),
  stream(reply) {
    const part = "text" in reply ? reply : { functionCall: { name: reply.tool, args: reply.input } };
    const { input, output } = USAGE;
    return [dataEvent({
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: input,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    })];
  },
};
