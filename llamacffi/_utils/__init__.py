"""Errors, checks, files, threads and the machine. Nothing here knows llama.cpp."""
