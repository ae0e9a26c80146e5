interface:
  display_name: "Delegate to ZCode"
  short_description: "Hand a task to ZCode and review it"
  default_prompt: "Use $zcode-delegate to hand this task to ZCode, then review the result."
