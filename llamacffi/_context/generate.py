"""The job behind a `Generation`: samples tokens until something ends the text."""

from collections import deque
from functools import cached_property

from llamacffi._context.draft import Lookup
from llamacffi._context.job import Job
from llamacffi._context.request import Prompt, Request
from llamacffi._context.slots import Slot
from llamacffi._context.stream import Stream
from llamacffi._context.text import TextFilter
from llamacffi._model.vocab import Vocab
from llamacffi._native.interop import Floats
from llamacffi._sampling.chain import Chain
from llamacffi._sampling.constraint import Constraint
from llamacffi._sampling.logits import LogSoftmax


class GenerateJob(Job):
    """Whatever is as large as the vocabulary is made at first use, so queued jobs stay small."""

    has_siblings = True

    def __init__(
        self,
        prompt: Prompt,
        request: Request,
        stream: Stream,
        vocab: Vocab,
        window: int,
        decoder_start: int | None,
    ) -> None:
        if decoder_start is None:
            super().__init__(prompt.tokens.copy(), stream)
            self.images = prompt.images
            self._room = window - prompt.n_cells
        else:
            super().__init__([decoder_start], stream)
            self.source = prompt.tokens
            self._room = window - 1
        self._request, self._stream, self._vocab, self._window = request, stream, vocab, window
        self._n_generated = 0
        self._text = TextFilter(request.stop_texts)
        # An encoder-decoder's output is a whole text, not a continuation.
        self._prefix = b"" if decoder_start is None else vocab._added_prefix
        self._lookup = Lookup(self.tokens) if request.draft else None
        self._forced: deque[int] = deque()
        self._guesses: list[int] = []
        self._finish_at_limit()

    @cached_property
    def _chain(self) -> Chain:
        history = [token for token in self.tokens if token >= 0]
        return Chain(self._request.sampler, self._vocab, self._request.seed, history, self._window)

    @cached_property
    def _constraint(self) -> Constraint | None:
        matcher = self._request.matcher
        return Constraint(matcher, len(self._vocab)) if matcher else None

    @cached_property
    def _log_softmax(self) -> LogSoftmax | None:
        k = self._request.logprobs
        return None if k is None else LogSoftmax(len(self._vocab), k)

    def begin(self, slot: Slot) -> None:
        self._stream.mark_started(len(slot.tokens))

    def propose(self) -> list[int]:
        self._guesses = list(self._forced) or (self._lookup.propose() if self._lookup else [])
        if not self._guesses:
            return []
        limit = self._request.max_tokens or self._room
        return self._guesses[: min(limit, self._room) - self._n_generated - 1]

    def consume(self, rows: Floats) -> None:
        """A guess stands only if sampling picks the same token, so guessing changes no outcome."""
        if not self.is_streaming:
            self.is_streaming = True
            self._stream.mark_prompt_done()
            self._look_ahead()
        for index, guess in enumerate([*self._guesses, None][: len(rows)]):
            row = rows[index]
            token = self._forced.popleft() if self._forced else self._choose(row)
            self._emit(token, row)
            if token != guess or self._stream.done:
                break
        # Forced tokens need no logits, and are evaluated together in the next step. When their
        # log-probabilities are wanted, they go as guesses instead.
        while self._forced and not (self._log_softmax or self._stream.done):
            self._emit(self._forced.popleft(), rows[0])
        self.first_output = len(self.tokens) - 1

    def _choose(self, row: Floats) -> int:
        mask = self._constraint.mask() if self._constraint else None
        history = [max(token, -1) for token in self.tokens] if self.images else self.tokens
        return self._chain.choose(row, history, mask)

    def _emit(self, token: int, row: Floats) -> None:
        if token in self._request.stop_tokens:
            return self._finish("stop")
        if (piece := self._vocab._output(token)) is None:
            return self._finish("end")
        self._chain.accept(token)
        self.tokens.append(token)
        self._n_generated += 1
        if self._n_generated == 1:
            piece = piece.removeprefix(self._prefix)
        logprob = self._log_softmax(row, token) if self._log_softmax else None
        self._stream.add(self._text.feed(piece), token, logprob)
        if self._text.stopped:
            return self._finish("stop")
        if self._constraint:
            self._constraint.accept(token)
            if self._constraint.is_complete:
                return self._finish("end")
            self._look_ahead()
        return self._finish_at_limit()

    def _look_ahead(self) -> None:
        if self._constraint and not self._forced:
            self._forced.extend(self._constraint.forced())

    def _finish_at_limit(self) -> None:
        if self._n_generated == self._request.max_tokens:
            self._finish("max_tokens")
        elif self._n_generated >= self._room:
            self._finish("context")

    def _finish(self, reason: str) -> None:
        self._stream.add(self._text.flush())
        self._stream.finish(reason)
