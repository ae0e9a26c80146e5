interface:
  display_name: "Delegate to GitHub Copilot"
  short_description: "Hand a task to GitHub Copilot and review it"
  default_prompt: "Use $copilot-delegate to hand this task to GitHub Copilot, then review the result."
