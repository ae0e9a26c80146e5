interface:
  display_name: "Delegate to Command Code"
  short_description: "Hand a task to Command Code and review it"
  default_prompt: "Use $commandcode-delegate to hand this task to Command Code, then review the result."
