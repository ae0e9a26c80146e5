interface:
  display_name: "Delegate to Gemini CLI"
  short_description: "Hand a task to Gemini CLI and review it"
  default_prompt: "Use $gemini-delegate to hand this task to Gemini CLI, then review the result."
