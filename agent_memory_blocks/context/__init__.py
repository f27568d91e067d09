"""The text that a model is shown, and what each agent session has seen of it."""
