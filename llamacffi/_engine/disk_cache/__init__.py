"""Prefixes in `cache_dir`, which outlast the process."""
