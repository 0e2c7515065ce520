"""Reads a reply as it arrives. How it is cut into pieces cannot change the result."""
