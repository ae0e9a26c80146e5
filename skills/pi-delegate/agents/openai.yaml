interface:
  display_name: "Delegate to Pi"
  short_description: "Hand a task to Pi and review it"
  default_prompt: "Use $pi-delegate to hand this task to Pi, then review the result."
