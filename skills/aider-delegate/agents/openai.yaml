interface:
  display_name: "Delegate to Aider"
  short_description: "Hand a task to Aider and review it"
  default_prompt: "Use $aider-delegate to hand this task to Aider, then review the result."
