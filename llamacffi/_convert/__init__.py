"""Writes GGUF files: converting and quantizing."""
