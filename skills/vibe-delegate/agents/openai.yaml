interface:
  display_name: "Delegate to Mistral Vibe"
  short_description: "Hand a task to Mistral Vibe and review it"
  default_prompt: "Use $vibe-delegate to hand this task to Mistral Vibe, then review the result."
