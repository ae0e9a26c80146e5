interface:
  display_name: "Delegate to Grok Build"
  short_description: "Hand a task to Grok Build and review it"
  default_prompt: "Use $grok-delegate to hand this task to Grok Build, then review the result."
