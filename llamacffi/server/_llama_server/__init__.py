"""The routes that llama-server and vLLM add."""
