"""Model files: downloading, converting and quantizing."""
