"""Reads and validates GGUF files."""
