interface:
  display_name: "Delegate a chore"
  short_description: "Hand routine edits to a cheap model"
  default_prompt: "Use $delegate-chore for this task."
