interface:
  display_name: "Delegate to Cursor"
  short_description: "Hand a task to Cursor and review it"
  default_prompt: "Use $cursor-delegate to hand this task to Cursor, then review the result."
