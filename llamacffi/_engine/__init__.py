"""Runs jobs on a native context: what to evaluate, when, and what is kept of it."""
