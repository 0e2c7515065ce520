"""What an engine counts."""

from dataclasses import dataclass


@dataclass
class Counters:
    evaluated: int = 0
    generated: int = 0
    reused: int = 0


@dataclass(frozen=True, kw_only=True)
class Stats:
    """A snapshot of a context's work and cache. The three totals count from its creation."""

    running: int  # jobs: generations, scorings and appends
    waiting: int
    tokens_evaluated: int  # with rejected draft tokens, and an image's positions
    tokens_generated: int
    tokens_reused: int  # prompt tokens that came from the cache
    tokens_cached: int  # in the slots; a prefix that several share counts for each
    tokens_parked: int  # in host memory
    cache_bytes: int  # host memory that swapped-out prefixes and checkpoints take
    cache_bytes_limit: int
