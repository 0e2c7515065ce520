"""Turns llama.cpp's headers into cffi declarations, and checks them with a C compiler.

headers -> preprocess -> statements -> parse -> model -> emit | probe | diff
"""
