"""How a model writes thoughts and tool calls, read off its chat template."""
