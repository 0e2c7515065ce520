"""Reads tool calls, and knows the ways in which they can begin."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from llamacffi._chat.format.definition import (
    ID,
    NAME,
    SLOTS,
    Calls,
    ChatFormat,
    atoms,
    before_slots,
    is_tag,
    words,
)
from llamacffi._chat.parser import literals
from llamacffi._chat.parser.argument_writer import SILENT, ArgumentWriter
from llamacffi._chat.parser.cursor import Cursor, Slots, Wait
from llamacffi._chat.parser.literals import Literals, MalformedError
from llamacffi._chat.parser.tagged import TaggedArguments
from llamacffi._grammar.json_schema.prepare import Schema

_NAME_KEYS = ("name", "tool_name", "function")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")

Words = tuple[str, ...]


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    id: str | None = None  # the model's own


class Opening(NamedTuple):
    """One way for a call to begin."""

    trigger: Words  # after these, it can be nothing else
    head: Words  # all that comes before the arguments, or before a JSON object
    written: str  # how the template would have got as far as the trigger's end
    is_anchored: bool  # it counts only where a part of the reply starts


def openings(chat_format: ChatFormat) -> list[Opening]:
    calls = chat_format.calls
    found = []
    others = [
        chat_format.thought.open,
        chat_format.thought.bridge,
        chat_format.content_open,
        *chat_format.fillers,
    ]
    others += chat_format.other_content_opens
    for first in (calls.first, *calls.other_firsts):
        head = _head(first)
        lead = words(before_slots(first))[: len(_head(first))]

        def is_telling(trigger: Words) -> bool:
            return all(words(other)[: len(trigger)] != trigger for other in others)

        ends = [n for n, word in enumerate(lead, 1) if is_tag(word)] + [len(lead)]
        is_fence = "".join(lead) in ("```", "```json")  # which any code may follow
        if is_fence:
            ends = []
        count = next((n for n in ends if n and is_telling(lead[:n])), None)
        if count is None:  # only a tool's name tells it from other text
            count = words(first).index(NAME) + 2
        is_bare = not lead or (bool(words(chat_format.thought.bridge)) and not is_tag(lead[0]))
        found.append(Opening(words(first)[:count], head, _through(first, count), is_bare))
        if first is calls.first:  # models forget outer tags
            written = _through(first, len(lead))
            for index, word in enumerate(lead[1:], 1):
                if (is_tag(word) or word == "<") and is_telling(lead[index:]) and index >= count:
                    found.append(Opening(lead[index:], head[index:], written, is_anchored=False))
    return found


def _head(pattern: str) -> Words:
    """A JSON object is read as such, with any bracket before it."""
    all_words = words(pattern)
    if "{" not in all_words:
        return all_words
    end = all_words.index("{")
    return all_words[: end - (all_words[end - 1 : end] == ("[",))]


def _through(pattern: str, n_words: int) -> str:
    taken = []
    for atom in atoms(pattern.lstrip()):
        if not n_words:
            break
        taken.append(atom)
        n_words -= not atom.isspace()
    return "".join(taken).rstrip()


class CallReader:
    def __init__(
        self, cursor: Cursor, chat_format: ChatFormat, tools: Mapping[str, Schema] | None
    ) -> None:
        self.openings = openings(chat_format)
        # What the template would have written of the call just begun, and where that ends.
        self.begun: tuple[str, int] | None = None
        # Is given the call so far, with no text as its arguments start and then with their pieces.
        self.on_piece: Callable[[Call, str], None] | None = None
        self._cursor = cursor
        self._tools = tools or {}
        self._calls: Calls = chat_format.calls
        calls = chat_format.calls
        self._literals = Literals(cursor, calls.quote if calls.syntax == "quoted" else "")
        self._tagged = calls.tags and TaggedArguments(cursor, calls, calls.tags, self._follows_call)
        self._again = _head(
            _after_object(calls.again or "") if calls.is_object else calls.again or ""
        )
        last = max(calls.last, *calls.other_lasts, "", key=lambda pattern: len(words(pattern)))
        self._closers = words(_after_object(last) if calls.is_object else last)
        self._closers += words(calls.ending)
        self._lead = _through(calls.first, len(_head(calls.first)))

    def opening(self, *, is_at_start: bool) -> Wait[Opening | None]:
        """The way in which a call begins here, if one does. It does not move."""
        cursor = self._cursor
        start = self._cursor.at
        for opening in self.openings:
            if opening.is_anchored and not is_at_start:
                continue
            slots = yield from cursor.match(opening.trigger)
            if slots is not None:
                self._begin(opening.written, slots)
                cursor.at = start
                return opening
        return None

    def first(self, opening: Opening) -> Wait[Call | None]:
        """The first call. The cursor moves only if there is a whole one."""
        start = self._cursor.at
        for other in (opening, *(o for o in self.openings if o is not opening)):
            slots = yield from self._cursor.match(other.head)
            if slots is not None:
                return (yield from self._call(slots, start, is_object=self._calls.is_object))
        if (yield from self._cursor.matches(opening.trigger)):  # JSON, in place of the usual form
            yield from self._cursor.matches([word for word in opening.head if is_tag(word)][1:2])
            return (yield from self._call({}, start, is_object=True))
        return None

    def further(self) -> Wait[Call | None]:
        """Another call, that follows on from the last."""
        cursor = self._cursor
        start = self._cursor.at
        is_object = self._calls.is_object
        if is_object:
            _ = (yield from cursor.matches([","])) or (yield from cursor.matches([";"]))
        slots: Slots | None = {} if is_object and (yield from cursor.sees(["{"])) else None
        if slots is None and self._again:
            slots = yield from cursor.match(self._again)
        if slots is None:
            cursor.at = start
            return None
        self._begin(self._lead, slots)
        return (yield from self._call(slots, start, is_object=is_object))

    def close(self) -> Wait[None]:
        """Take as much as there is of what closes the calls."""
        follows_match = False
        for word in self._closers:
            is_word = word[0].isalnum()
            if is_word and not follows_match:
                return
            follows_match = word not in SLOTS and (yield from self._cursor.matches([word]))
            if is_word and not follows_match:
                return

    def _begin(self, written: str, slots: Slots) -> None:
        text = "".join(slots.get(character, character) for character in written)
        self.begun = text, self._cursor.at

    def _follows_call(self) -> Wait[bool]:
        cursor = self._cursor
        start = self._cursor.at
        if (yield from cursor.sees(self._again)):
            return True
        yield from self.close()
        is_end = yield from cursor.sees_the_end()
        for opening in self.openings:
            is_end = is_end or (yield from cursor.sees(opening.trigger))
        cursor.at = start
        return is_end

    def _call(self, slots: Slots, start: int, *, is_object: bool) -> Wait[Call | None]:
        with contextlib.suppress(MalformedError):
            if is_object:
                yield from self._cursor.matches(["["])
                call = _from_object((yield from self._literals.fields(self._field)))
            else:
                call = Call(slots[NAME], {}, slots.get(ID))
                call = call._replace(arguments=(yield from self._arguments(call)))
            if self._cursor.knows(call.name) and isinstance(call.arguments, dict):
                return call
        self._cursor.at = start
        return None

    def _arguments(self, call: Call) -> Wait[Any]:
        out = self._writer(call)
        if self._tagged:
            return self._tagged.read(self._tools.get(call.name, {}), out)
        if self._calls.syntax == "python":
            return self._literals.keywords(out)
        return self._literals.value(out)

    def _field(self, key: str, earlier: dict[str, Any]) -> Wait[Any]:
        """A value in a call's object, which is sent on if it is the arguments of a known name."""
        out = SILENT
        if (yield from self._cursor.sees(["{"])):
            name = _name_in(earlier) if key in _ARGUMENT_KEYS else None
            if not earlier and key != "function":
                name = key
            if name is not None and self._cursor.knows(name):
                out = self._writer(Call(name, {}, _id_in(earlier)))
        return (yield from self._literals.value(out, 1))

    def _writer(self, call: Call) -> ArgumentWriter:
        on_piece = self.on_piece
        if not on_piece:
            return SILENT
        on_piece(call, "")
        return ArgumentWriter(lambda text: on_piece(call, text))


def _name_in(fields: dict[str, Any]) -> str | None:
    return next((fields[key] for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)


def _id_in(fields: dict[str, Any]) -> str | None:
    return fields["id"] if isinstance(fields.get("id"), str) else None


def _after_object(pattern: str) -> str:
    """What follows the brace that closes a call's object."""
    return pattern.partition("}")[2]


def _from_object(found: dict[str, Any]) -> Call:
    fields = found["function"] if isinstance(found.get("function"), dict) else found
    name = _name_in(fields)
    arguments = next((fields[key] for key in _ARGUMENT_KEYS if key in fields), None)
    if name is None and len(found) == 1:
        ((name, arguments),) = found.items()
    elif name is None or (
        arguments is None and fields.keys() - {*_NAME_KEYS, *_ARGUMENT_KEYS, "id"}
    ):
        raise MalformedError
    if isinstance(arguments, str):
        arguments = literals.parse(arguments or "{}")
    return Call(name, {} if arguments is None else arguments, _id_in(found))
