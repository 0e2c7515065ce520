"""The checks that a library was built from the headers that declare it."""
