"""What the prefix cache holds."""

import itertools
import operator
import sys
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from llamacffi._engine.kv_cache.checkpoints import NOWHERE, CheckpointPositions
from llamacffi._native.kv_cache import Data
from llamacffi._native.lora import AdapterKey

Tokens: TypeAlias = "array[int]"  # compact, and compared at C speed

_BLOCK = 128
_RECORD_BYTES = 512  # about what Python needs for a snapshot, besides its tokens and data


def packed(tokens: Iterable[int] = ()) -> Tokens:
    return array("q", tokens)


def common_prefix(a: Sequence[int], b: Sequence[int]) -> int:
    """The length of the common prefix of two sequences of one type."""
    start = 0
    shorter = min(len(a), len(b))
    while start + _BLOCK <= shorter and a[start : start + _BLOCK] == b[start : start + _BLOCK]:
        start += _BLOCK
    rest = slice(start, start + _BLOCK)
    differences = itertools.compress(itertools.count(start), map(operator.ne, a[rest], b[rest]))
    return next(differences, shorter)


class Scope(NamedTuple):
    """The jobs that may share prefixes: those with equal adapters and salts."""

    adapters: AdapterKey = ()
    salt: str = ""  # a digest of the caller's
    private: int = 0  # a request's own number, where its prefix is neither shared nor kept


class Prefix(NamedTuple):
    """The cache's key: all that a state depends on, and who may have it."""

    scope: Scope
    tokens: Tokens

    def cut(self, length: int) -> "Prefix":
        return Prefix(self.scope, self.tokens[:length])

    def common(self, other: "Prefix") -> int:
        return common_prefix(self.tokens, other.tokens) if self.scope == other.scope else 0

    def starts_with(self, other: "Prefix") -> bool:
        return self.common(other) == len(other.tokens)


class Rank(NamedTuple):
    """The order of eviction, lowest first."""

    is_current: bool  # no later prompt has replaced its reply
    last_used: int


@dataclass(eq=False)
class Slot:
    """A native sequence."""

    id: int
    scope: Scope = field(default=Scope())
    tokens: Tokens = field(default_factory=packed)  # one for each evaluated position
    rank: Rank = field(default=Rank(False, 0))
    checkpoints_at: CheckpointPositions = NOWHERE  # of the prompt that it last started
    stops: list[int] = field(default_factory=list)  # where its prefill pauses for a checkpoint
    before_drafts: "Snapshot | None" = None  # for one step, where the memory cannot roll back
    has_rollback_states: bool = False  # whether llama.cpp keeps such states for this step
    busy: bool = False  # a job is running in it
    reserved: bool = False  # an open Sequence owns it

    @property
    def reply_start(self) -> int:
        return self.checkpoints_at.reply_start

    @property
    def prefix(self) -> Prefix:
        return Prefix(self.scope, self.tokens)


@dataclass(eq=False)
class Snapshot:
    """A sequence's state in host memory: all of it, or a checkpoint's partial state."""

    prefix: Prefix
    data: Data
    rank: Rank
    reply_start: int = sys.maxsize
    is_checkpoint: bool = False

    @property
    def tokens(self) -> Tokens:
        return self.prefix.tokens

    @property
    def size(self) -> int:
        return snapshot_size(self.tokens, len(self.data))


def snapshot_size(tokens: Tokens, n_bytes: int) -> int:
    return n_bytes + len(tokens) * tokens.itemsize + _RECORD_BYTES
