"""The events of a chat's reply: its reasoning, its content and its calls."""

from collections.abc import Sequence

from llamacffi._api.results import Event
from llamacffi._api.views import Group, Groups, event
from llamacffi._chat.guide import Plan
from llamacffi._chat.parsing.reply import Part
from llamacffi._chat.replies import Ids, Kind
from llamacffi._engine.request import Request
from llamacffi._engine.token_log import TokenEvent

_LONGEST_WAIT = 8  # groups that an event may wait for, so as to end with a token


class ReplyEvents:
    """A marker's tokens go with the event after them, or with the call that they are part of."""

    def __init__(self, plan: Plan, request: Request, prompt: list[int]) -> None:
        self._plan, self._request = plan, request
        self._parser, self._ids = plan.parser(), Ids(repr(prompt).encode())
        self._groups, self._preamble = Groups(request.stop_texts), Groups(())
        self._pending: list[tuple[int, list[TokenEvent]]] = []  # with where each starts
        self._parts: list[Part] = []
        self._kind: Kind = "reasoning" if plan.start.in_thought else "content"
        self._is_parsing = True

    def feed(self, item: TokenEvent) -> Sequence[Event]:
        if item.is_preamble:
            return self._parse(self._preamble.feed(item))
        groups = self._groups.feed(item)
        return self._answer(groups) if self._plan.answer else self._parse(groups)

    def flush(self) -> Sequence[Event]:
        groups = self._groups.flush()
        events = self._answer(groups) if self._plan.answer else self._parse(groups)
        events += self._finish_parsing()
        if self._pending:
            events.append(event(self._kind, "", self._take(None), self._request))
        return events

    def _answer(self, groups: list[Group]) -> list[Event]:
        """What a constraint has shaped is content, whatever it looks like."""
        events = self._finish_parsing() if groups else []
        for items, text in groups:
            events.append(event("content", text, self._take(None) + items, self._request))
        return events

    def _parse(self, groups: list[Group]) -> list[Event]:
        parser, characters, events = self._parser, self._plan.dialect.characters, list[Event]()
        for items, text in groups:
            if items[-1].is_marker and (character := characters.get(items[-1].token)):
                spelt = items[-1].data.decode(errors="replace")
                text = text.removesuffix(spelt) + character if text.endswith(spelt) else text
            self._pending.append((len(parser.cursor.text), items))
            self._parts += parser.feed(text)
            is_aligned = parser.settled == len(parser.cursor.text)
            if self._parts and (
                is_aligned or self._parts[-1].call or len(self._pending) > _LONGEST_WAIT
            ):
                events += self._events()
        return events

    def _finish_parsing(self) -> list[Event]:
        if not self._is_parsing:
            return []
        events = self._parse(self._preamble.flush())
        self._is_parsing = False
        self._parts += self._parser.finish()
        return events + self._events()

    def _events(self) -> list[Event]:
        parts, self._parts, events, text = self._parts, [], list[Event](), ""
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            text += part.text
            if part.call or not following or following.kind != part.kind:
                call = part.call and self._ids.call(*part.call)
                events.append(event(part.kind, text, self._take(part.end), self._request, call))
                self._kind, text = "content" if call else part.kind, ""
        return events

    def _take(self, end: int | None) -> list[TokenEvent]:
        """The pending tokens that start before `end`."""
        count = sum(end is None or start < end for start, _ in self._pending)
        taken, self._pending = self._pending[:count], self._pending[count:]
        return [item for _, items in taken for item in items]
