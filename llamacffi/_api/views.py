"""Turns a token log into text pieces, events or a result. This runs on the reader's side."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from llamacffi._api.results import Event, Result
from llamacffi._engine.request import Request
from llamacffi._engine.text import TextFilter
from llamacffi._engine.token_log import Ending, TokenEvent
from llamacffi._sampling.logits import TokenLogprob

T_co = TypeVar("T_co", covariant=True)


class View(Protocol[T_co]):
    def feed(self, event: TokenEvent) -> Sequence[T_co]:
        """The items that `event` settles."""

    def flush(self) -> Sequence[T_co]:
        """The items that were held back, now that nothing more will come."""


class Pieces:
    def __init__(self, request: Request) -> None:
        self._text = TextFilter(request.stop_texts)

    def feed(self, event: TokenEvent) -> Sequence[str]:
        return [text] if (text := self._text.feed(event.data)) else ()

    def flush(self) -> Sequence[str]:
        return [text] if (text := self._text.flush()) else ()


class Events:
    """Each event has as few tokens as make whole characters, whenever it is read."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._filter = TextFilter(request.stop_texts)
        self._settled = ""  # text that is in no event yet
        self._open: list[TokenEvent] = []  # they end inside a character
        self._closed: deque[tuple[list[TokenEvent], int]] = deque()  # with their text's length
        self._n_closed = 0  # the sum of those lengths

    def feed(self, event: TokenEvent) -> Sequence[Event]:
        self._settled += self._filter.feed(event.data)
        self._open.append(event)
        if not (self._filter.is_mid_character or self._filter.stopped):
            length = len(self._settled) + self._filter.n_held - self._n_closed
            self._closed.append((self._open, length))
            self._open, self._n_closed = [], self._n_closed + length
        return list(self._take_settled())

    def flush(self) -> Sequence[Event]:
        self._settled += self._filter.flush()
        events = list(self._take_settled())
        if rest := [event for group, _ in self._closed for event in group] + self._open:
            events.append(self._event(rest, self._settled))
        return events

    def _take_settled(self) -> Iterator[Event]:
        while self._closed and self._closed[0][1] <= len(self._settled):
            group, length = self._closed.popleft()
            text, self._settled = self._settled[:length], self._settled[length:]
            self._n_closed -= length
            yield self._event(group, text)

    def _event(self, group: list[TokenEvent], text: str) -> Event:
        tokens = [event.token for event in group]
        return Event("content", text, tokens, _logprobs(self._request, group))


def result(prompt: list[int], request: Request, events: list[TokenEvent], end: Ending) -> Result:
    text = TextFilter(request.stop_texts)
    return Result(
        text=text.feed(b"".join([event.data for event in events])) + text.flush(),
        tokens=[event.token for event in events],
        prompt_tokens=[max(token, -1) for token in prompt],
        n_cached=end.n_cached,
        finish_reason=end.reason,
        logprobs=_logprobs(request, events),
        seed=request.seed,
        prompt_seconds=end.prompt_seconds,
        generate_seconds=end.generate_seconds,
        prompt_logprobs=None if request.prompt_logprobs is None else end.prompt_logprobs,
    )


def _logprobs(request: Request, events: list[TokenEvent]) -> list[TokenLogprob] | None:
    return None if request.logprobs is None else [e.logprob for e in events if e.logprob]
