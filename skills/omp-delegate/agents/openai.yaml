interface:
  display_name: "Delegate to Oh My Pi"
  short_description: "Hand a task to Oh My Pi and review it"
  default_prompt: "Use $omp-delegate to hand this task to Oh My Pi, then review the result."
