interface:
  display_name: "Orchestrate from Codex"
  short_description: "Run subagents and finish the branch"
  default_prompt: "Use $codex-orchestration to split this work among subagents, then finish the branch."
