interface:
  display_name: "Delegate an HTML document"
  short_description: "Turn material into an HTML report"
  default_prompt: "Use $delegate-htmldoc for this task."
