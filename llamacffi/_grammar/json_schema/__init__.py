"""From a JSON schema or a Python type to a grammar."""
