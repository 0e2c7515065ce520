"""The KV cache as a prefix cache: slots, and swapped-out prefixes and checkpoints in host memory."""
