"""The kinds of work that an engine does."""
