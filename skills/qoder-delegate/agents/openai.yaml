interface:
  display_name: "Delegate to Qoder"
  short_description: "Hand a task to Qoder and review it"
  default_prompt: "Use $qoder-delegate to hand this task to Qoder, then review the result."
