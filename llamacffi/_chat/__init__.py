"""From chat messages to a prompt, and from a reply back to a message."""
