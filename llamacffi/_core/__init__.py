"""Machinery under the safe layer: native lifetimes, threads, and one native context."""
