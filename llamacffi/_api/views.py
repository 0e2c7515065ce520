"""Turns a token log into text pieces, events or a result. This runs on the reader's side."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from llamacffi._api.results import Event, Result
from llamacffi._chat.assistant_message import Kind, ToolCall, ToolCallDelta, message
from llamacffi._engine.detokenizer import IncrementalDetokenizer
from llamacffi._engine.outputs import Ending, TokenEvent, TokenLog
from llamacffi._engine.request import Prompt, Request
from llamacffi._sampling.logprobs import TokenLogprob

T_co = TypeVar("T_co", covariant=True)


class View(Protocol[T_co]):
    def feed(self, item: TokenEvent) -> Sequence[T_co]:
        """What `item` settles."""

    def flush(self) -> Sequence[T_co]:
        """What was held back, now that nothing more will come."""


class Contents(NamedTuple):
    text: str
    content: str
    reasoning: str | None = None
    calls: tuple[ToolCall, ...] = ()


class Views(Protocol):
    """The ways to read one generation."""

    def pieces(self) -> View[str]: ...

    def events(self) -> View[Event]: ...

    def contents(self) -> Contents:
        """All of it, once it has ended."""


MakeViews: TypeAlias = Callable[[Request, list[int], TokenLog], Views]


class TextViews:
    """For a text that is all content."""

    def __init__(self, request: Request, prompt: list[int], log: TokenLog) -> None:
        self._request = request
        self._log = log

    def pieces(self) -> View[str]:
        return Pieces(self._request)

    def events(self) -> View[Event]:
        return TextEvents(self._request)

    def contents(self) -> Contents:
        stops = IncrementalDetokenizer(self._request.stop_texts)
        text = stops.feed(b"".join([item.data for item in self._log.items])) + stops.flush()
        return Contents(text, text)


class Pieces:
    def __init__(self, request: Request) -> None:
        self._text = IncrementalDetokenizer(request.stop_texts)

    def feed(self, item: TokenEvent) -> Sequence[str]:
        text = self._text.feed(item.data)
        return [text] if text else ()

    def flush(self) -> Sequence[str]:
        text = self._text.flush()
        return [text] if text else ()


class Group(NamedTuple):
    items: list[TokenEvent]
    text: str


class Groups:
    """Each group has as few tokens as make whole characters, whenever it is read."""

    def __init__(self, stops: Sequence[str]) -> None:
        self._filter = IncrementalDetokenizer(stops)
        self._settled = ""  # text that is in no group yet
        self._open: list[TokenEvent] = []  # they end inside a character
        self._closed: deque[tuple[list[TokenEvent], int]] = deque()  # with their text's length
        self._n_closed = 0  # the sum of those lengths

    def feed(self, item: TokenEvent) -> list[Group]:
        self._settled += self._filter.feed(item.data)
        self._open.append(item)
        if not (self._filter.is_mid_character or self._filter.stop):
            length = len(self._settled) + self._filter.n_held - self._n_closed
            self._closed.append((self._open, length))
            self._open = []
            self._n_closed = self._n_closed + length
        return self._take_settled()

    def flush(self) -> list[Group]:
        self._settled += self._filter.flush()
        groups = self._take_settled()
        rest = [item for items, _ in self._closed for item in items] + self._open
        if rest:
            groups.append(Group(rest, self._settled))
        return groups

    def _take_settled(self) -> list[Group]:
        groups = []
        while self._closed and self._closed[0][1] <= len(self._settled):
            items, length = self._closed.popleft()
            groups.append(Group(items, self._settled[:length]))
            self._settled = self._settled[length:]
            self._n_closed = self._n_closed - length
        return groups


class TextEvents:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._groups = Groups(request.stop_texts)

    def feed(self, item: TokenEvent) -> Sequence[Event]:
        return self._events(self._groups.feed(item))

    def flush(self) -> Sequence[Event]:
        return self._events(self._groups.flush())

    def _events(self, groups: list[Group]) -> list[Event]:
        return [event("content", text, items, self._request) for items, text in groups]


def event(
    kind: Kind,
    text: str,
    items: list[TokenEvent],
    request: Request,
    call: ToolCall | ToolCallDelta | None = None,
) -> Event:
    tokens = [item.token for item in items]
    logprobs = _logprobs(request, items)
    if isinstance(call, ToolCallDelta):
        return Event(kind, text, tokens, logprobs, delta=call)
    return Event(kind, text, tokens, logprobs, tool_call=call)


def result(
    prompt: Prompt, request: Request, items: list[TokenEvent], end: Ending, contents: Contents
) -> Result:
    text, content, reasoning, calls = contents
    made = Result(
        text=text,
        tokens=[item.token for item in items],
        prompt_tokens=prompt.tokens,
        n_trimmed=prompt.n_trimmed,
        n_cached=end.n_cached,
        finish_reason=end.reason,
        logprobs=_logprobs(request, items),
        seed=request.seed,
        prompt_seconds=end.prompt_seconds,
        generate_seconds=end.generate_seconds,
        prompt_logprobs=None if request.prompt_logprobs is None else end.prompt_logprobs,
        reasoning=reasoning,
        tool_calls=calls,
        message=message(content, reasoning, calls),
        end_logprob=end.logprob,
        stop=end.stop,
    )
    if request.output_type is not None and end.reason == "end" and not calls:
        vars(made)["_output"] = text, request.output_type
    return made


def _logprobs(request: Request, items: list[TokenEvent]) -> list[TokenLogprob] | None:
    return None if request.logprobs is None else [i.logprob for i in items if i.logprob]
