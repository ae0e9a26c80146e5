interface:
  display_name: "Delegate to OpenCode"
  short_description: "Hand a task to OpenCode and review it"
  default_prompt: "Use $opencode-delegate to hand this task to OpenCode, then review the result."
