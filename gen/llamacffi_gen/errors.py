"""The generator's one exception."""


class GeneratorError(Exception):
    """Headers are missing or damaged, or a compiler is."""
