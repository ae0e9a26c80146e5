interface:
  display_name: "Delegate to Claude Code"
  short_description: "Hand a task to Claude Code and review it"
  default_prompt: "Use $claude-delegate to hand this task to Claude Code, then review the result."
