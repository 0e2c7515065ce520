"""The job that gives the log-probabilities of known tokens."""

from collections.abc import Sequence

import numpy as np

from llamacffi._base.locks import cached_property
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache import checkpoints
from llamacffi._engine.request import Prompt
from llamacffi._engine.stats import Counters
from llamacffi._native.future import Future
from llamacffi._native.interop import Floats
from llamacffi._sampling.logits import LogSoftmax

MAX_SCORED_ROWS = 64  # in one step, which bounds llama.cpp's table of logits


class ScoreJob(Job):
    """Scores the tokens from `start` on. What comes before may be had from the cache."""

    max_outputs = MAX_SCORED_ROWS

    def __init__(self, text: Prompt, start: int, n_vocab: int, future: Future[Floats]) -> None:
        super().__init__(text.tokens[:-1], future)
        self.images = text.images
        self.first_output = start - 1
        self.checkpoints_at = checkpoints.after(start - 1, start - 1)
        self._targets = text.tokens[start:]
        self._scores: list[float] = []
        self._n_vocab = n_vocab

    @cached_property
    def _log_softmax(self) -> LogSoftmax:
        return LogSoftmax(self._n_vocab)

    def consume(self, rows: Floats, guesses: Sequence[int], counters: Counters) -> None:
        for row in rows:
            self._scores.append(self._log_softmax(row, self._targets[len(self._scores)]).logprob)
            self.first_output += 1
        if len(self._scores) == len(self._targets):
            self.future.resolve(np.array(self._scores, np.float32))
