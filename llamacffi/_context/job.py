"""The scheduler's unit of work, and the kinds that only evaluate tokens."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from llamacffi._context.slots import Slot
from llamacffi._native.interop import Floats
from llamacffi._native.outcome import Outcome
from llamacffi._native.projector import Chunk
from llamacffi._sampling.logits import LogSoftmax


class Job:
    """Gets `tokens` evaluated, and is shown the logits from position `first_output` on.

    The scheduler can take a job's cache away at any time, and then evaluates the tokens again.
    """

    max_outputs = sys.maxsize  # in one step
    is_streaming = False  # somebody may be reading its tokens as they come
    has_siblings = False  # its caller does not wait for it, and may be starting more
    source: list[int] | None = None  # an encoder's input
    images: Mapping[int, Chunk] = {}  # by position

    def __init__(self, tokens: list[int], outcome: Outcome[Any], home: Slot | None = None) -> None:
        self.tokens = tokens
        self.outcome = outcome
        self.home = home  # the reserved slot that it must run in
        self.first_output = len(tokens) - 1

    def begin(self, slot: Slot) -> None:
        """Called each time that the job is given a slot, seeded from the cache."""

    def propose(self) -> list[int]:
        """Guesses at the next tokens, to evaluate along with the last one."""
        return []

    def consume(self, rows: Floats) -> None:
        """Take the logits for `first_output` and on. The rows are valid during the call only."""
        self.outcome.resolve(rows[-1].copy())


class ScoreJob(Job):
    max_outputs = 64  # bounds llama.cpp's table of logits

    def __init__(self, tokens: list[int], outcome: Outcome[Floats], n_vocab: int) -> None:
        super().__init__(tokens[:-1], outcome)
        self.first_output = 0
        self._targets = tokens[1:]
        self._scores = np.empty(len(self._targets), np.float32)
        self._log_softmax = LogSoftmax(n_vocab)

    def consume(self, rows: Floats) -> None:
        for row in rows:
            index = self.first_output
            self._scores[index] = self._log_softmax(row, self._targets[index]).logprob
            self.first_output += 1
        if self.first_output == len(self._targets):
            self.outcome.resolve(self._scores)
