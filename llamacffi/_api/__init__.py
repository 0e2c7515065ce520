"""The safe layer's public classes, which the package imports when the first of them is used."""
