"""Fits a model's layers and its KV cache to the memory of the host and the GPUs."""
