"""The prefix cache: native slots, and parked prefixes and checkpoints in host memory."""
