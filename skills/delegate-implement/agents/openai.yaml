interface:
  display_name: "Delegate an implementation"
  short_description: "Hand a settled code change to a cheaper model"
  default_prompt: "Use $delegate-implement for this task."
