# Generated from llama.cpp's headers by `make regen`. Do not edit.
