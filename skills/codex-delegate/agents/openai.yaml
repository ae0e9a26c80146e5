interface:
  display_name: "Delegate to Codex"
  short_description: "Hand a task to Codex and review it"
  default_prompt: "Use $codex-delegate to hand this task to Codex, then review the result."
