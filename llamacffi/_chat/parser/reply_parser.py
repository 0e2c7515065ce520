"""Divides a reply into its reasoning, its content and its calls."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from llamacffi._chat.assistant_message import Kind
from llamacffi._chat.format.definition import ChatFormat, is_tag, words
from llamacffi._chat.parser.cursor import Cursor, Wait
from llamacffi._chat.parser.start import Start
from llamacffi._chat.parser.tool_calls import Call, CallReader
from llamacffi._grammar.json_schema.prepare import Schema

_PADDING = re.compile(r"\s*\n| ?")


class Part(NamedTuple):
    kind: Kind
    end: int  # in the text that was fed
    text: str = ""  # of a delta: more of the arguments, or nothing as a call begins
    call: Call | None = None
    is_new: bool = False  # a marker or a call came between it and the last text


class ReplyParser:
    """A streaming parser of replies.

    It never raises: what is not a whole tool call is text, and no text is lost.
    """

    def __init__(
        self,
        chat_format: ChatFormat,
        start: Start,
        tools: Mapping[str, Schema] | None,
        markers: Mapping[str, str],
        *,
        has_grammar: bool = False,
    ) -> None:
        """`tools` is `None` to take any name, and `markers` spells each marker's character.

        With `has_grammar`, a call counts only if it has triggered the lazy grammar. It
        is then sure to be well formed, and so is given in pieces too.
        """
        self.in_thought = start.in_thought
        self.settled = 0  # all before this is in parts, or was a marker
        self.cursor = cursor = Cursor(None if tools is None else list(tools), markers)
        self.calls = None if tools == {} else CallReader(cursor, chat_format, tools)
        self._chat_format = chat_format
        self._has_grammar = has_grammar
        self._parts: list[Part] = []
        self._is_at_start = not start.is_midway  # of a part, with no text in it yet
        self._had: set[Kind] = set()
        self._is_continuing = start.is_midway
        self._floor = 0  # text before this was the prompt's
        self._blank = range(0)  # white space that is held back, which need not be scanned again
        self._last_call: Part | None = None  # it waits to take in the markers that close it
        thought = chat_format.thought
        self._open = words(thought.open)
        self._close = words(thought.close)
        self._ending = words(chat_format.ending)
        # Where content can follow the calls, their last marker may be what ends the turn.
        self._after_calls = () if chat_format.calls.ending else words(chat_format.calls.last)[-1:]
        self._has_called = False
        self._content_opens = [
            *map(words, (chat_format.content_open, *chat_format.other_content_opens))
        ]
        self._is_framed = bool(self._content_opens[0])  # content has a marker of its own
        fillers = [chat_format.content_close, *chat_format.fillers]
        if self._is_framed or thought.is_anywhere:
            fillers += [thought.close, thought.bridge]
        is_closed_by_ending = self._is_framed and not chat_format.content_close
        self._fillers = [*map(words, fillers), self._ending[:1] if is_closed_by_ending else ()]
        self._is_anywhere = thought.is_anywhere
        self._stops = self._stop_patterns()
        self._steps = self._run()
        next(self._steps)

    def prefill(self, text: str) -> None:
        """Text that the reply begins with, but that the prompt has already."""
        self._floor += len(text)
        parts = self.feed(text)
        while parts and parts[-1].kind == "tool_call_delta":  # of a call that the reply will finish
            self._parts.insert(0, parts.pop())

    def feed(self, text: str) -> list[Part]:
        if text:
            self.cursor.add(text)
            next(self._steps)
        parts = self._parts
        self._parts = []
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
            ([self._open] if self._is_anywhere else [])
            + self._fillers
            + [(w,) for w in self._ending if is_tag(w)]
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
        cursor = self.cursor
        start = self.cursor.at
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
        cursor = self.cursor
        start = self.cursor.at
        is_first = self._is_at_start and not self._had
        if (is_first or self._is_anywhere or (self._is_at_start and self._is_framed)) and (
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
        for marker in [*self._fillers, self._close if is_first else ()]:
            if (yield from cursor.matches(marker)):
                return self._pass_marker()
        if self.calls and cursor.ran_out and self.calls.begun and self.calls.begun[1] > start:
            self._begin_text()  # a call that was cut off: nothing inside it counts
            cursor.at = len(cursor.text)
            return True
        return False

    def _read_calls(self, *, emit: bool) -> Wait[list[Part]]:
        cursor = self.cursor
        calls = self.calls
        parts = list[Part]()
        if not calls:
            return parts
        cursor.ran_out = False
        opening = yield from calls.opening(is_at_start=self._is_at_start)
        if not (opening or self._has_grammar) and self._is_at_start and not calls.openings[0].head:
            opening = calls.openings[0]  # bare JSON, with its keys in another order
        # At the end, what is read again has been sent already.
        is_decoding = emit and self._has_grammar and not cursor.is_final
        calls.on_piece = self._add_piece if is_decoding else None
        call = opening and (yield from calls.first(opening))
        while call:
            part = Part("tool_call", cursor.at, call=call)
            self._last_call = part if emit else None
            call = yield from calls.further()
            if not call:
                yield from calls.close()
                if (yield from cursor.sees_the_end()):
                    yield from cursor.space()
                part = part._replace(end=cursor.at)
            parts.append(part)
            if self._last_call:
                self._add_call(part)
        return parts

    def _add_piece(self, call: Call, text: str) -> None:
        if self._last_call:
            self._add_call(self._last_call)
        self._parts.append(Part("tool_call_delta", self.cursor.at, text, call))

    def _add_call(self, part: Part) -> None:
        self._parts.append(part)
        self._last_call = None
        self._has_called = True
        self.settled = part.end

    def _is_ending(self) -> Wait[bool]:
        """Whether all that is left is some of what ends a turn. If so it is taken."""
        cursor = self.cursor
        start = self.cursor.at
        has_tag = False
        if not (yield from cursor.matches(self._ending)):
            after_calls = self._after_calls if self._has_called else ()
            for word in self._ending + after_calls:
                if is_tag(word) or has_tag:
                    has_tag = (yield from cursor.matches([word])) or has_tag
        if cursor.at > start and (yield from cursor.sees_the_end()):
            yield from cursor.space()
            self._emit(start, holds_space=self.in_thought or self._chat_format.ending[:1].isspace())
            return self._pass_marker()
        cursor.at = start
        return False

    def _pass_marker(self) -> bool:
        """The white space before a marker goes with it."""
        self.settled = self.cursor.at
        self._is_at_start = True
        self._is_continuing = False
        return True

    def _begin_text(self) -> None:
        """Leave out a marker's padding: line breaks, or else one space. Indentation stays."""
        if self._is_at_start:
            self._is_at_start = False
            text = self.cursor.text
            is_padded = self._chat_format.header[-1:] in (":", " ")
            if self.settled or self.in_thought or is_padded or self._is_framed:
                self.settled = _PADDING.match(text, self.settled).end()  # type: ignore[union-attr]

    def _emit(self, end: int, *, holds_space: bool) -> None:
        if self._is_at_start and holds_space:
            return
        start = max(self.settled, self._floor)
        if holds_space:
            end = self._before_space(end)
        if end > start:
            kind: Kind = "reasoning" if self.in_thought else "content"
            joiner = "\n" if kind in self._had and not self._is_continuing else ""
            text = joiner + self.cursor.spelt(start, end)
            self._parts.append(Part(kind, end, text, is_new=not self._is_continuing))
            self._had.add(kind)
            self._is_continuing = True
        self.settled = max(self.settled, end)

    def _before_space(self, end: int) -> int:
        """Where the white space starts that comes before `end` and is not settled."""
        is_known = self._blank.start == self.settled and self._blank.stop <= end
        start = self._blank.stop if is_known else self.settled
        n_shown = len(self.cursor.text[start:end].rstrip())
        self._blank = range(start + n_shown if n_shown else self.settled, end)
        return self._blank.start
