interface:
  display_name: "Delegate to Antigravity"
  short_description: "Hand a task to Antigravity and review it"
  default_prompt: "Use $agy-delegate to hand this task to Antigravity, then review the result."
