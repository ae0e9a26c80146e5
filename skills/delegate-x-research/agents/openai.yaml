interface:
  display_name: "Delegate research on X"
  short_description: "Have Grok research posts on X"
  default_prompt: "Use $delegate-x-research for this task."
