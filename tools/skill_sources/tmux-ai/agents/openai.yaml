interface:
  display_name: "Worker in a tmux pane"
  short_description: "Hand a task to an agent that you can watch"
  default_prompt: "Use $tmux-ai to hand this task to an agent in a tmux pane."
policy:
  allow_implicit_invocation: false
