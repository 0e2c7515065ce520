"""Divides a reply into its reasoning, its content and its calls."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from llamacffi._chat.format.model import Format, is_tag, words
from llamacffi._chat.parsing.calls import Call, CallReader
from llamacffi._chat.parsing.cursor import Cursor, Wait
from llamacffi._chat.replies import Kind
from llamacffi._grammar.json_schema.options import Schema

_PADDING = re.compile(r"\s*\n| ?")


class Part(NamedTuple):
    kind: Kind
    end: int  # in the text that was fed
    text: str = ""
    call: Call | None = None


class Start(NamedTuple):
    """Where the prompt has left the reply."""

    in_thought: bool = False
    is_midway: bool = False  # through a text, so that white space is not a marker's padding


def start_after(prompt: str, shape: Format) -> Start:
    """The end of the prompt suffices."""
    thought, stripped = shape.thought, prompt.rstrip()
    turn = prompt.rpartition(shape.header.strip() or "\0")[2]
    for tag in filter(is_tag, words(shape.ending)[-1:]):
        turn = turn.rpartition(tag)[2]
    in_thought = turn.rfind(thought.open.strip()) > turn.rfind(thought.close.strip())
    markers = (shape.header, thought.open, thought.close, thought.bridge, shape.content_open)
    is_fresh = stripped.endswith(tuple(filter(None, map(str.strip, markers))))
    is_fresh = is_fresh or shape.header.rstrip().endswith(stripped)
    return Start(in_thought, bool(turn.strip()) and not is_fresh and not is_tag(words(turn)[-1]))


class ReplyParser:
    """Never raises. What is not a whole call is text, and no text is lost."""

    def __init__(
        self,
        shape: Format,
        start: Start,
        tools: Mapping[str, Schema] | None,
        markers: Mapping[str, str],
        *,
        is_guided: bool = False,
    ) -> None:
        """`tools` is `None` to take any name, and `markers` spells each marker's character.

        Where a grammar `is_guided` by this parser, a call counts only if it has set that off.
        """
        self.in_thought = start.in_thought
        self.settled = 0  # all before this is in parts, or was a marker
        self.cursor = cursor = Cursor(None if tools is None else list(tools), markers)
        self.calls = None if tools == {} else CallReader(cursor, shape, tools)
        self._shape, self._is_guided = shape, is_guided
        self._parts: list[Part] = []
        self._is_at_start = not start.is_midway  # of a part, with no text in it yet
        self._had: set[Kind] = set()
        self._is_continuing = start.is_midway
        self._floor = 0  # text before this was the prompt's
        thought = shape.thought
        self._open, self._close = words(thought.open), words(thought.close)
        self._ending = words(shape.ending)
        # Where content can follow the calls, their last marker may be what ends the turn.
        self._after_calls = words(shape.calls.last)[-1:] * (not shape.calls.ending)
        self._has_called = False
        self._content_opens = [*map(words, (shape.content_open, *shape.other_content_opens))]
        self._is_framed = bool(self._content_opens[0])  # content has a marker of its own
        fillers = [shape.content_close, *shape.fillers]
        if self._is_framed or thought.roams:
            fillers += [thought.close, thought.bridge]
        is_closed_by_ending = self._is_framed and not shape.content_close
        self._fillers = [*map(words, fillers), self._ending[:1] * is_closed_by_ending]
        self._roams = thought.roams
        self._stops = self._stop_patterns()
        self._steps = self._run()
        next(self._steps)

    def prefill(self, text: str) -> None:
        """Text that the reply begins with, but that the prompt has already."""
        self._floor += len(text)
        self.feed(text)

    def feed(self, text: str) -> list[Part]:
        if text:
            self.cursor.add(text)
            next(self._steps)
        parts, self._parts = self._parts, []
        return parts

    def finish(self) -> list[Part]:
        self.cursor.is_final = True
        next(self._steps, None)
        return self.feed("")

    def _stop_patterns(self) -> dict[bool, re.Pattern[str]]:
        """In a thought and outside one: the first characters of all that may come amid text."""
        triggers = (
            [o.trigger for o in self.calls.openings if not o.is_anchored] if self.calls else []
        )
        amid = (
            [self._open] * self._roams + self._fillers + [(w,) for w in self._ending if is_tag(w)]
        )
        amid += [opening for opening in self._content_opens if opening and is_tag(opening[0])]
        patterns = {}
        for in_thought, markers in ((True, [self._close]), (False, amid)):
            firsts = "".join({m[0][0] for m in (*markers, self._ending, *triggers) if m})
            patterns[in_thought] = re.compile(f"[{re.escape(firsts)}]" if firsts else "(?!)")
        return patterns

    def _run(self) -> Wait[None]:
        cursor = self.cursor
        while True:
            if self._is_at_start:
                yield from cursor.space()
            elif found := self._stops[self.in_thought].search(cursor.text, cursor.at):
                cursor.at = found.start()
                del found
            else:
                cursor.at = len(cursor.text)
            if cursor.at < len(cursor.text):
                self._emit(cursor.at, holds_space=True)
                if not (yield from (self._in_thought() if self.in_thought else self._outside())):
                    self._begin_text()
                    cursor.at += 1
                continue
            is_padding = self._is_at_start and self.settled > 0
            self._emit(cursor.at, holds_space=self.in_thought or is_padding or bool(self.calls))
            if not (yield from cursor.more()):
                break
        if not self.in_thought and not (self._is_at_start and self.settled):
            self._emit(cursor.at, holds_space=False)

    def _in_thought(self) -> Wait[bool]:
        """Take the marker that is here, if there is one."""
        cursor, start = self.cursor, self.cursor.at
        if (yield from cursor.matches(self._close)):
            self.in_thought = False
            return self._pass_marker()
        if self._is_at_start and (yield from cursor.matches(self._open)):
            return self._pass_marker()
        if self._is_at_start and (yield from cursor.matches(self._content_opens[0])):
            self.in_thought = False  # it was skipped
            return self._pass_marker()
        # A call in a thought is only talk, unless the thought was never closed and it comes last.
        held: list[Part] = []
        while found := (yield from self._read_calls(emit=False)):
            held += found
        if held and (yield from cursor.sees_the_end()):
            self._parts += held
            self.in_thought = False
            return self._pass_marker()
        if held:
            self._begin_text()
        return cursor.at > start or (yield from self._is_ending())

    def _outside(self) -> Wait[bool]:
        cursor, start = self.cursor, self.cursor.at
        is_first = self._is_at_start and not self._had
        if (is_first or self._roams or (self._is_at_start and self._is_framed)) and (
            yield from cursor.matches(self._open)
        ):
            self.in_thought = True
            return self._pass_marker()
        for opening in self._content_opens:
            may_open = opening and (self._is_at_start or is_tag(opening[0]))
            if may_open and (yield from cursor.matches(opening)):
                return self._pass_marker()
        if (yield from self._read_calls(emit=True)):
            return self._pass_marker()
        if (yield from self._is_ending()):
            return True
        for marker in [*self._fillers, self._close * is_first]:
            if (yield from cursor.matches(marker)):
                return self._pass_marker()
        if self.calls and cursor.ran_out and self.calls.begun and self.calls.begun[1] > start:
            self._begin_text()  # a call that was cut off: nothing inside it counts
            cursor.at = len(cursor.text)
            return True
        return False

    def _read_calls(self, *, emit: bool) -> Wait[list[Part]]:
        cursor, calls, parts = self.cursor, self.calls, list[Part]()
        if not calls:
            return parts
        cursor.ran_out = False
        opening = yield from calls.opening(is_at_start=self._is_at_start)
        if not (opening or self._is_guided) and self._is_at_start and not calls.openings[0].head:
            opening = calls.openings[0]  # bare JSON, with its keys in another order
        call = opening and (yield from calls.first(opening))
        while call:
            end, following = cursor.at, (yield from calls.further())
            if not following:
                yield from calls.close()
                if (yield from cursor.sees_the_end()):
                    yield from cursor.space()
                end = cursor.at
            parts.append(Part("tool_call", end, call=call))
            if emit:
                self._parts.append(parts[-1])
                self.settled, self._has_called = end, True
            call = following
        return parts

    def _is_ending(self) -> Wait[bool]:
        """Whether all that is left is some of what ends a turn. If so it is taken."""
        cursor, start, has_tag = self.cursor, self.cursor.at, False
        if not (yield from cursor.matches(self._ending)):
            for word in self._ending + self._after_calls * self._has_called:
                if is_tag(word) or has_tag:
                    has_tag = (yield from cursor.matches([word])) or has_tag
        if cursor.at > start and (yield from cursor.sees_the_end()):
            yield from cursor.space()
            self._emit(start, holds_space=self.in_thought or self._shape.ending[:1].isspace())
            return self._pass_marker()
        cursor.at = start
        return False

    def _pass_marker(self) -> bool:
        """The white space before a marker goes with it."""
        self.settled, self._is_at_start, self._is_continuing = self.cursor.at, True, False
        return True

    def _begin_text(self) -> None:
        """Leave out a marker's padding: line breaks, or else one space. Indentation stays."""
        if self._is_at_start:
            self._is_at_start = False
            text, is_padded = self.cursor.text, self._shape.header[-1:] in (":", " ")
            if self.settled or self.in_thought or is_padded or self._is_framed:
                self.settled = _PADDING.match(text, self.settled).end()  # type: ignore[union-attr]

    def _emit(self, end: int, *, holds_space: bool) -> None:
        if self._is_at_start and holds_space:
            return
        text, start = self.cursor.text, max(self.settled, self._floor)
        while holds_space and end > self.settled and text[end - 1].isspace():
            end -= 1
        if end > start:
            kind: Kind = "reasoning" if self.in_thought else "content"
            joiner = "\n" if kind in self._had and not self._is_continuing else ""
            self._parts.append(Part(kind, end, joiner + self.cursor.spelt(start, end)))
            self._had.add(kind)
            self._is_continuing = True
        self.settled = max(self.settled, end)
