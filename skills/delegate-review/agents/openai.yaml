interface:
  display_name: "Delegate a review"
  short_description: "Have a separate model review a diff"
  default_prompt: "Use $delegate-review for this task."
