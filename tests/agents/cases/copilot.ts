import type { Case } from "../case.ts";

const sessionId = "29860da7-4e24-4730-8696-024a4e59c38c";

export default {
  success: "copilot-success-edit",
  message: "Created hello.txt.",
  sessionId,
  fields: { tool: "copilot", copilotVersion: "1.0.0", allowAllTools: false, effort: null },
  failure: { stdout: "copilot-auth-failure", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: [`--resume=${sessionId}`] },
  readOnly: {
    flags: ["--read-only"],
    argv: ["--available-tools=view,grep,rg,glob", "--deny-tool=write"],
    enclosed: { argv: ["--available-tools=view,grep,rg,glob,bash,read_bash,write_bash,stop_bash,list_bash"] },
  },
} satisfies Case;
