import { atMost, type Call, type Help, type Reply } from "../cli/command.ts";
import { serve } from "./server.ts";

export const flags = {};

export const help: Help = {
  usage: "",
  about:
    "Serves Delegate's tools to a calling agent, over MCP on stdin and stdout.\nThe agent starts it, once it is registered.",
  example: "delegate install --mcp",
};

/** `delegate mcp`. */
export async function run({ words, invocation }: Call): Promise<Reply> {
  atMost(0, words);
  await serve(invocation);
  return { value: null, text: "" };
}
