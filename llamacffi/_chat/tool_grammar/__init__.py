"""The llguidance grammar of a reply's tool calls."""
