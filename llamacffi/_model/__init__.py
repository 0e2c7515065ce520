"""Models: finding, loading and converting them, and what needs no `Context`."""
