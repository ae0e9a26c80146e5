interface:
  display_name: "{{title}}"
  short_description: "{{short}}"
  default_prompt: "Use ${{name}} for this task."
