"""Constraints on what a model may write, through llguidance."""
