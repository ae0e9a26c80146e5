interface:
  display_name: "Delegate to {{title}}"
  short_description: "Hand a task to {{title}} and review it"
  default_prompt: "Use ${{key}}-delegate to hand this task to {{title}}, then review the result."
