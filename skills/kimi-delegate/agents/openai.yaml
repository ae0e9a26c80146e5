interface:
  display_name: "Delegate to Kimi Code"
  short_description: "Hand a task to Kimi Code and review it"
  default_prompt: "Use $kimi-delegate to hand this task to Kimi Code, then review the result."
