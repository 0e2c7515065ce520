"""Decides which tokens each step evaluates."""
