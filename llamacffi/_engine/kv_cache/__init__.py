"""The KV cache as a prefix cache: slots, and prefixes and checkpoints in host memory."""
