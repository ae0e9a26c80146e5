interface:
  display_name: "Delegate to Cline"
  short_description: "Hand a task to Cline and review it"
  default_prompt: "Use $cline-delegate to hand this task to Cline, then review the result."
