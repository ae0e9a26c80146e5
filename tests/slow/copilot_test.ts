import { testRealCli } from "./suite.ts";

testRealCli({
  key: "copilot",
  writeFlags: ["--allow-all-tools"],
  configFile: ".copilot/hooks/own.json",
  write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
});
