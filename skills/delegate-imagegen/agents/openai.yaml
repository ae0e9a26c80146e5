interface:
  display_name: "Delegate image generation"
  short_description: "Have Codex generate or edit an image"
  default_prompt: "Use $delegate-imagegen for this task."
