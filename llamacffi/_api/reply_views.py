"""The text and the events of a chat's reply, from what the worker has parsed."""

from collections.abc import Sequence

from llamacffi._api.results import Event
from llamacffi._api.views import Contents, View, event
from llamacffi._chat.assistant_message import Ids, Kind, ToolCall, ToolCallDelta
from llamacffi._chat.output_parser import Progress, Reply
from llamacffi._chat.parser.argument_writer import as_json
from llamacffi._chat.parser.reply_parser import Part
from llamacffi._chat.parser.tool_calls import Call
from llamacffi._chat.plan import Plan
from llamacffi._engine.outputs import TokenEvent, TokenLog
from llamacffi._engine.request import Request

_LONGEST_WAIT = 8  # tokens that an event may wait for, so as to end with a token


class ReplyViews:
    def __init__(self, plan: Plan, request: Request, prompt: list[int], log: TokenLog) -> None:
        self.plan = plan
        self.request = request
        self.prompt = prompt
        self._log = log

    def pieces(self) -> View[str]:
        return _Pieces(self)

    def events(self) -> View[Event]:
        return _Events(self)

    def contents(self) -> Contents:
        progress = [*(item.parsed for item in self._log.items), self.last()]
        parts = [part for step in progress for part in step.parts]
        calls = _Calls(self.prompt)
        found = [calls.take(part)[1] for part in parts if part.call]
        return Contents(
            text="".join(step.text for step in progress),
            content="".join(part.text for part in parts if part.kind == "content"),
            reasoning="".join(part.text for part in parts if part.kind == "reasoning") or None,
            calls=tuple(call for call in found if call),
        )

    def last(self) -> Progress:
        """What was held back at the end."""
        ending = self._log.ending
        if ending and ending.parsed:
            return ending.parsed  # type: ignore[no-any-return]
        # The work was cancelled, and the worker may still be using its own parser.
        reply = Reply(self.plan)
        for item in self._log.items:
            reply.route = item.parsed.route
            reply.feed(item.token, item.data)
        return reply.finish(is_cut=True)


class _Pieces:
    def __init__(self, views: ReplyViews) -> None:
        self._views = views

    def feed(self, item: TokenEvent) -> Sequence[str]:
        return [item.parsed.text] if item.parsed.text else ()

    def flush(self) -> Sequence[str]:
        text = self._views.last().text
        return [text] if text else ()


class _Calls:
    """Gives calls their ids, and sees that the pieces of each add up to its arguments."""

    def __init__(self, prompt: list[int]) -> None:
        self._ids = Ids(lambda: repr(prompt).encode())
        self._index = -1
        self._id: str | None = None  # of the call that is open
        self._n_sent = 0

    def take(self, part: Part) -> tuple[ToolCallDelta | None, ToolCall | None]:
        call = part.call
        assert call
        is_whole = part.kind == "tool_call"
        if self._id is None or not (is_whole or part.text):
            self._begin(call)
        assert self._id
        text = as_json(call.arguments)[self._n_sent :] if is_whole else part.text
        self._n_sent += len(text)
        delta = ToolCallDelta(self._index, self._id, call.name, text)
        if not is_whole:
            return delta, None
        self._id = None
        return delta if text else None, ToolCall(delta.id, call.name, call.arguments)

    def _begin(self, call: Call) -> None:
        self._index += 1
        self._id = self._ids.next(call.name, call.id)
        self._n_sent = 0


class _Events:
    """A marker's tokens go with the event after them, or with the call that they close."""

    def __init__(self, views: ReplyViews) -> None:
        self._views = views
        self._calls = _Calls(views.prompt)
        self._pending: list[TokenEvent] = []  # in no event yet
        self._parts: list[Part] = []
        self._kind: Kind = "reasoning" if views.plan.start.in_thought else "content"

    def feed(self, item: TokenEvent) -> Sequence[Event]:
        self._pending.append(item)
        self._parts += item.parsed.parts
        if not self._parts:
            return ()
        if item.parsed.is_aligned or self._parts[-1].call or len(self._pending) > _LONGEST_WAIT:
            return self._events()
        return ()

    def flush(self) -> Sequence[Event]:
        self._parts += self._views.last().parts
        events = self._events()
        if self._pending:
            events.append(event(self._kind, "", self._pending, self._views.request))
        return events

    def _events(self) -> list[Event]:
        request = self._views.request
        events = []
        for part in _joined(self._parts):
            items = self._take(part.end)
            if not part.call:
                events.append(event(part.kind, part.text, items, request))
                self._kind = part.kind
                continue
            delta, call = self._calls.take(part)
            if delta:
                events.append(event("tool_call_delta", "", [] if call else items, request, delta))
            if call:
                events.append(event("tool_call", "", items, request, call))
            self._kind = "content"
        self._parts = []
        return events

    def _take(self, end: int) -> list[TokenEvent]:
        """The pending tokens that start before `end`."""
        count = sum(item.parsed.start < end for item in self._pending)
        taken = self._pending[:count]
        self._pending = self._pending[count:]
        return taken


def _joined(parts: list[Part]) -> list[Part]:
    """Each run of texts of one kind as one part. A part with no text begins or ends a call."""
    result: list[Part] = []
    for part in parts:
        if result and result[-1].kind == part.kind and result[-1].text and part.text:
            part = part._replace(text=result.pop().text + part.text)
        result.append(part)
    return result
