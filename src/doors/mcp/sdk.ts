// The part of the official SDK that we use. It is a bundle of its own, which would add half to every other command's code.
export { fromJsonSchema, McpServer, ReadBuffer, serializeMessage } from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";
