interface:
  display_name: "Delegate to Warp"
  short_description: "Hand a task to Warp and review it"
  default_prompt: "Use $warp-delegate to hand this task to Warp, then review the result."
