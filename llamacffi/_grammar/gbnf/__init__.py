"""GBNF, with the meaning that llama.cpp gives it, as Lark for llguidance."""
