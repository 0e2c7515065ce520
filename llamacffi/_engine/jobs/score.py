"""The job that gives the log-probabilities of known tokens."""

import numpy as np

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache import checkpoints
from llamacffi._engine.request import Prompt
from llamacffi._interop import Floats
from llamacffi._sampling.logprobs import logprob
from llamacffi._utils.future import Future

MAX_SCORED_ROWS = 64  # in one step, which bounds llama.cpp's table of logits


class ScoreJob(Job):
    """Scores the tokens from `start` on. What comes before may be had from the cache."""

    max_outputs = MAX_SCORED_ROWS

    def __init__(self, text: Prompt, start: int, future: Future[Floats]) -> None:
        super().__init__(text.tokens[:-1], future)
        self.images = text.images
        self.first_output = start - 1
        self.checkpoints_at = checkpoints.after(start - 1, start - 1)
        self._targets = text.tokens[start:]
        self._scores: list[float] = []

    def consume(self, rows: Floats) -> None:
        for row in rows:
            self._scores.append(logprob(row, self._targets[len(self._scores)]).logprob)
            self.first_output += 1
        if len(self._scores) == len(self._targets):
            self.future.resolve(np.array(self._scores, np.float32))
