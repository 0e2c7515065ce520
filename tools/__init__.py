"""What the Makefile and package builds run: fetch, build, regenerate and upgrade llama.cpp."""
