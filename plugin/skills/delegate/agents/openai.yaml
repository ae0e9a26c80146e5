interface:
  display_name: "Delegate"
  short_description: "Run a task on another agent, with checks and undo"
  default_prompt: "Use $delegate to hand this task to another agent, and verify the result."
