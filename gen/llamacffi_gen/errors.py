"""The generator's one exception."""


class GeneratorError(Exception):
    """Headers are missing, or hold something that cannot be bound faithfully."""
