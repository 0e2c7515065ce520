"""Speculative decoding: draft tokens, which one step then checks together."""
