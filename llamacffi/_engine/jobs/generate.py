"""The job behind a `Generation`: samples tokens until something ends the text."""

import sys
from collections import deque
from collections.abc import Sequence

import numpy as np

from llamacffi._base.locks import cached_property
from llamacffi._engine.detokenizer import StopFinder
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.jobs.score import MAX_SCORED_ROWS
from llamacffi._engine.outputs import FinishReason, TokenEvent, TokenLog
from llamacffi._engine.request import Guide, OutputParser, Prompt, Request
from llamacffi._engine.stats import Counters
from llamacffi._native.interop import Floats
from llamacffi._native.tokenizer import Tokenizer
from llamacffi._sampling.chain import Chain
from llamacffi._sampling.logits import LogSoftmax, TokenLogprob


class GenerateJob(Job):
    """Whatever is as large as the vocabulary is made at first use, so queued jobs stay small."""

    has_siblings = True

    def __init__(
        self, prompt: Prompt, request: Request, log: TokenLog, vocab: Tokenizer, window: int
    ) -> None:
        if (decoder_start := vocab.weights.decoder_start) is None:
            super().__init__(prompt.tokens.copy(), log)
            self.images = prompt.images
            room, self._prefix = window - prompt.n_cells, b""
        else:
            super().__init__([decoder_start], log)
            self.source = prompt.tokens
            room, self._prefix = window - 1, vocab.added_prefix  # a whole text, not a continuation
        self.own_adapters = request.adapters
        self.salt = request.salt
        self.private = request.private
        self.forced: deque[int] = deque()
        self._request, self._log, self._vocab, self._window = request, log, vocab, window
        asked = sys.maxsize if request.max_tokens is None else request.max_tokens
        self._n_left = min(asked, room)
        self._limit: FinishReason = "max_tokens" if asked <= room else "context"
        if request.prompt_logprobs is not None:
            self.first_output, self.max_outputs = 0, MAX_SCORED_ROWS
        elif not self._n_left:
            log.finish(self._limit)

    @cached_property
    def _chain(self) -> Chain:
        history = [token for token in self.tokens if token >= 0]
        return Chain(self._request.sampler, self._vocab, self._request.seed, history, self._window)

    @cached_property
    def _parser(self) -> OutputParser | None:
        if self._request.parser:
            return self._request.parser()
        return StopFinder(self._request.stop_texts) if self._request.stop_texts else None

    @cached_property
    def _guide(self) -> Guide | None:
        return self._request.guide(self._parser) if self._request.guide else None

    @cached_property
    def _log_softmax(self) -> LogSoftmax | None:
        k = self._request.logprobs
        return None if k is None else LogSoftmax(self._vocab.size, k)

    def begin(self) -> None:
        self._log.mark_started(self.n_resumed)

    def max_draft_tokens(self) -> int:
        return self._n_left - 1

    def consume(self, rows: Floats, guesses: Sequence[int], counters: Counters) -> None:
        """A guess stands only if sampling picks the same token, so guessing changes no future."""
        if not self.is_decoding:
            if not len(rows := self._score_prompt(rows)):
                return None
            self._log.mark_prompt_done()
            if not self._n_left:
                return self._log.finish(self._limit)
            self.is_decoding = True
            self._look_ahead()
        for index, guess in enumerate([*guesses, None]):
            if self._advance(rows[index], counters) != guess or self._log.done:
                break
        # Forced tokens need no logits, and are evaluated together in the next step. When their
        # log-probabilities are wanted, they go as guesses instead.
        while self.forced and not (self._log_softmax or self._log.done):
            self._advance(rows[0], counters)
        self.first_output = len(self.tokens) - 1
        return None

    def publish(self) -> None:
        self._log.wake_readers()

    def _score_prompt(self, rows: Floats) -> Floats:
        """Take the rows that come before the prompt's last, and give back the rest."""
        if targets := self.tokens[self.first_output + 1 :][: len(rows)]:
            log_softmax = LogSoftmax(self._vocab.size, self._request.prompt_logprobs or 0)
            self._log.prompt_logprobs += map(log_softmax, rows, targets)
            self.first_output += len(targets)
        return rows[len(targets) :]

    def _advance(self, row: Floats, counters: Counters) -> int:
        guide = self._guide
        token = self._guided(guide, row) if guide else self._choose(row, None)
        self._emit(token, row, counters)
        return token

    def _guided(self, guide: Guide, row: Floats) -> int:
        mask = None if self.forced else guide.mask()
        while not guide.accept(
            token := self.forced.popleft() if self.forced else self._choose(row, mask)
        ):
            mask = np.zeros_like(row) if mask is None else mask
            mask[token] = -np.inf
            self._look_ahead()
        return token

    def _choose(self, row: Floats, mask: Floats | None) -> int:
        history = [max(token, -1) for token in self.tokens] if self.images else self.tokens
        return self._chain.choose(row, history, mask)

    def _emit(self, token: int, row: Floats, counters: Counters) -> None:
        logprob = self._log_softmax(row, token) if self._log_softmax else None
        if token in self._request.stop_tokens:
            return self._finish("stop", logprob, self._request.stop_tokens[token])
        if (output := self._vocab.output(token)) is None:
            return self._finish("end", logprob)
        data = output.data
        if self._prefix:
            data, self._prefix = data.removeprefix(self._prefix), b""
        self._chain.accept(token)
        self.tokens.append(token)
        self._n_left -= 1
        counters.generated += 1
        parser = self._parser
        parsed = parser.feed(token, data) if parser else None
        self._log.append_quietly(TokenEvent(token, data, logprob, parsed))
        if parser and parser.stop:
            return self._finish("stop")
        if self._guide:
            if self._guide.is_complete:
                return self._finish("end")
            self._look_ahead()
        return None if self._n_left else self._finish(self._limit)

    def _finish(
        self,
        reason: FinishReason,
        logprob: TokenLogprob | None = None,
        stop: str | int | None = None,
    ) -> None:
        parser = self._parser
        parsed = parser.finish(is_cut=reason != "end") if parser else None
        if parser and parser.stop:  # which may lie in what it had held back
            reason, stop = "stop", parser.stop
        self._log.finish(reason, logprob, stop, parsed)

    def _look_ahead(self) -> None:
        if self._guide and not self.forced:
            self.forced.extend(self._guide.forced())
