interface:
  display_name: "Delegate an exploration"
  short_description: "Have a cheap model read widely and report"
  default_prompt: "Use $delegate-explore for this task."
