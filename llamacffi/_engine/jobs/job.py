"""The scheduler's unit of work."""

import sys
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any

from llamacffi._engine.kv_cache.checkpoints import NOWHERE
from llamacffi._engine.kv_cache.entries import Scope, Slot
from llamacffi._interop import Floats
from llamacffi._native.lora import AdapterSet
from llamacffi._native.mtmd import Chunk
from llamacffi._utils.future import Future


class JobStatus(Enum):
    WAITING = auto()
    RUNNING = auto()
    PREEMPTED = auto()  # waiting again, with its tokens so far


class Job:
    """Gets `tokens` evaluated, and is shown the logits from position `first_output` on.

    The scheduler can take a job's slot away at any time, and later resumes it from the cache.
    """

    max_outputs = sys.maxsize  # in one step
    is_decoding = False  # its prefill is over, and it samples
    is_finished = False  # it needs no more steps, though its future may not know yet
    runs_user_code = False  # in a step, which may then take any time
    has_siblings = False  # whether its caller may be about to start more jobs
    source: list[int] | None = None  # an encoder's input, until it is encoded
    images: Mapping[int, Chunk] = {}  # by position
    proposers: Sequence[Any] = ()  # of its draft tokens
    prediction: Sequence[int] = ()  # tokens that its output is expected to resemble
    shares_replies = False  # with the other jobs of its scope, as drafts
    forced: Sequence[int] = ()  # the tokens that are known to come next
    checkpoints_at = NOWHERE
    pinned_slot: Slot | None = None  # the reserved slot that it must run in
    n_held: int | None = None  # if its pinned slot has this many tokens, they are its own first
    own_adapters: AdapterSet | None = None
    salt = ""  # with `private`, it decides who shares its prefixes: see `Scope`
    private = 0

    # The scheduler keeps the rest.
    status = JobStatus.WAITING
    adapters: AdapterSet
    slot: Slot
    n_resumed = 0  # tokens that its slot had from the cache
    n_shared = 0  # cells that it has in common with an older running job
    n_passed = 0  # times that another has started while it was first in the queue
    blocks: Sequence[int] | None = None  # hashes of its prompt
    last_turn = 0  # when its adapters were last in use

    def __init__(self, tokens: list[int], future: Future[Any]) -> None:
        self.tokens = tokens
        self.n_prompt = len(tokens)
        self.future = future
        self.first_output = len(tokens) - 1

    @property
    def is_active(self) -> bool:
        future = self.future
        return not (self.is_finished or future.done or future.aborted)

    @property
    def scope(self) -> Scope:
        return Scope(self.adapters.key, self.salt, self.private)

    def begin(self) -> None:
        """Called when the job first has a slot."""

    def max_draft_tokens(self) -> int:
        return 0

    def consume(self, rows: Floats) -> None:
        """Take the logits for `first_output` and on. They are valid during the call only."""
        self.future.resolve(rows[-1].copy())


class PrefillJob(Job):
    """Puts tokens in the cache."""

    def __init__(self, tokens: list[int], salt: str, future: Future[Any]) -> None:
        super().__init__(tokens, future)
        self.salt = salt
