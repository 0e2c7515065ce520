"""The job behind a `Generation`: takes sampled tokens until something ends the text."""

import sys
from typing import NamedTuple

from llamacffi._engine.detokenizer import StopFinder
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.jobs.score import MAX_SCORED_ROWS
from llamacffi._engine.outputs import FinishReason, TokenEvent, TokenLog
from llamacffi._engine.request import OutputParser, Prompt, Request
from llamacffi._interop import Floats
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling.batch_sampler import SamplingState
from llamacffi._sampling.chain import Chain
from llamacffi._sampling.logprobs import TokenLogprob, logprob
from llamacffi._utils.locks import cached_property


class _End(NamedTuple):
    reason: FinishReason
    logprob: TokenLogprob | None = None
    stop: str | int | None = None


class GenerateJob(Job):
    """One generation.

    `accept` does only what the next step needs, and `flush` does the rest while that step runs.
    """

    has_siblings = True

    def __init__(
        self, prompt: Prompt, request: Request, log: TokenLog, vocab: Tokenizer, n_ctx: int
    ) -> None:
        decoder_start = vocab.model.decoder_start
        if decoder_start is None:
            super().__init__(prompt.tokens.copy(), log)
            self.images = prompt.images
            room = n_ctx - prompt.n_cells
            self._prefix = b""
        else:
            super().__init__([decoder_start], log)
            self.source = prompt.tokens
            room = n_ctx - 1
            self._prefix = vocab.added_prefix  # which is cut from the output, as it starts a text
        self.own_adapters = request.adapters
        self.salt = request.salt
        self.private = request.private
        self.prediction = request.prediction
        # Drafting from another client's replies would leak their tokens through the timing.
        self.shares_replies = not request.private and bool(request.salt or not request.in_blocks)
        self.log = log
        self.runs_user_code = bool(request.sampler.processors)
        self._request = request
        self._vocab = vocab
        self._n_ctx = n_ctx
        self._sampled: list[tuple[int, TokenLogprob | None]] = []  # not yet parsed
        self._events: list[TokenEvent] = []  # not yet in the log
        self._end: _End | None = None
        asked = sys.maxsize if request.max_tokens is None else request.max_tokens
        self._n_left = min(asked, room)
        self._limit: FinishReason = "max_tokens" if asked <= room else "context"
        if request.prompt_logprobs is not None:
            self.first_output = 0
            self.max_outputs = MAX_SCORED_ROWS
        elif not room or (not asked and request.private):  # or else the prompt warms the cache
            log.finish(self._limit)

    @cached_property
    def sampling(self) -> SamplingState:
        """The sampler's state. It is made at first use, so that queued jobs stay small."""
        request = self._request
        tokens = self.tokens
        prompt = [token for token in tokens if token >= 0] if self.images else tokens
        state = SamplingState(
            Chain(request.sampler, self._vocab, request.seed, prompt, self._n_ctx),
            (lambda: [max(token, -1) for token in tokens]) if self.images else tokens.copy,
            request.lazy_grammar(self._parser) if request.lazy_grammar else None,
            request.logprobs,
        )
        self.forced = state.forced
        state.look_ahead()
        return state

    @cached_property
    def _parser(self) -> OutputParser | None:
        if self._request.parser:
            return self._request.parser()
        return StopFinder(self._request.stop_texts) if self._request.stop_texts else None

    def begin(self) -> None:
        self.log.mark_started(self.n_resumed)

    def max_draft_tokens(self) -> int:
        return self._n_left - 1

    def prefill(self, rows: Floats) -> bool:
        """Take the prompt's rows, and say whether the last is one to sample from."""
        targets = self.tokens[self.first_output + 1 :][: len(rows)]
        k = self._request.prompt_logprobs or 0
        self.log.prompt_logprobs += (logprob(*pair, k) for pair in zip(rows, targets, strict=False))
        self.first_output += len(targets)
        if len(targets) == len(rows):
            return False
        self.log.mark_prompt_done()
        if not self._n_left:
            self._finish(_End(self._limit))
            return False
        self.is_decoding = True
        return True

    def accept(self, token: int, score: TokenLogprob | None) -> None:
        if token in self._request.stop_tokens:
            return self._finish(_End("stop", score, self._request.stop_tokens[token]))
        if self._vocab.is_eog(token):
            return self._finish(_End("end", score))
        state = self.sampling
        state.chain.accept(token)
        self.first_output = len(self.tokens)
        self.tokens.append(token)
        self._sampled.append((token, score))
        self._n_left -= 1
        if state.lazy_grammar:  # it needs each token parsed at once
            self._parse()
            if self.is_finished:
                return None
            if state.lazy_grammar.is_complete:
                return self._finish(_End("end"))
            state.look_ahead()
        return None if self._n_left else self._finish(_End(self._limit))

    def fast_forward(self) -> None:
        """Take the tokens that the grammar forces. They need no logits, and go in one chunk.

        When their log-probabilities are wanted, they go as drafts instead.
        """
        state = self.sampling
        while (
            state.lazy_grammar
            and state.forced
            and state.n_logprobs is None
            and not self.is_finished
        ):
            token = state.forced.popleft()
            state.lazy_grammar.accept(token)
            self.accept(token, None)

    def flush(self) -> int:
        """Put what has been accepted in the log, and give its count. Only an end wakes readers."""
        self._parse()
        events = self._events
        self._events = []
        self.log.extend_quietly(events)
        return len(events)

    def publish_end(self) -> None:
        if self._end is None or self.log.done:
            return
        reason, score, stop = self._end
        parser = self._parser
        parsed = parser.finish(is_cut=reason != "end") if parser else None
        if parser and parser.stop:  # the stop string may lie in text that was held back
            reason = "stop"
            stop = parser.stop
        self.log.finish(reason, score, stop, parsed)

    def _parse(self) -> None:
        sampled = self._sampled
        self._sampled = []
        parser = self._parser
        for token, score in sampled:
            data = self._vocab.text_of(token)
            if self._prefix:
                data = data.removeprefix(self._prefix)
                self._prefix = b""
            parsed = parser.feed(token, data) if parser else None
            self._events.append(TokenEvent(token, data, score, parsed))
            if parser and parser.stop:  # any later tokens are dropped, and so is their end
                return self._finish(_End("stop"))
        return None

    def _finish(self, end: _End) -> None:
        self._end = end
        self.is_finished = True
