"""Reads arguments that each have their own tags. Only the schema tells "123" from 123."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from llamacffi._chat.format.definition import KEY, Calls, Tagged, is_tag, words
from llamacffi._chat.parser import literals
from llamacffi._chat.parser.argument_writer import SILENT, ArgumentWriter
from llamacffi._chat.parser.cursor import Cursor, Slots, Wait
from llamacffi._chat.parser.literals import Literals, MalformedError
from llamacffi._grammar.json_schema import alternatives as schemas
from llamacffi._grammar.json_schema import rules
from llamacffi._grammar.json_schema.prepare import Schema

CDATA = "<![CDATA[", "]]>"
ITEM = "item"  # the key of an array's items, where tags nest
_DEEPEST = 100
_SCALAR_START = re.compile(r"\s*+(?:[a-zA-Z]{1,5}|[\d.eE+-]*+)\s*+\Z")
_BRACKETS = {"[": "array", "{": "object"}
_LOOK = 64  # characters of a value, by which it is known for a string or else not sent in pieces


class TaggedArguments:
    def __init__(
        self, cursor: Cursor, calls: Calls, tags: Tagged, follows_call: Callable[[], Wait[bool]]
    ) -> None:
        """`follows_call` sees whether what comes next is what can follow a whole call."""
        self._cursor = cursor
        self._tags = tags
        self._follows_call = follows_call
        self._root: Schema = {}  # these two are of the call that is being read
        self._out = SILENT
        self._key_open = words(tags.key_open)
        self._value_close = words(tags.value_close)
        self._value_opens = dict.fromkeys(pattern for _, pattern in tags.value_opens)
        self._string_open = dict(tags.value_opens)["string"]
        self._before = self._string_open[len(self._string_open.rstrip()) :]
        self._after = tags.value_close.removesuffix(tags.value_close.lstrip())
        # A call's end is known from the first tag that could not start another key.
        last = words(calls.last)
        ends = (n for n, word in enumerate(last, 1) if is_tag(word) or word == ">")
        n = next((n for n in ends if last[:n] != self._key_open[:n]), len(last))
        self._call_close = last[:n]
        self._outer_close = last[n:]
        firsts = {self._key_open[0][0], self._value_close[0][0], last[0][0]}
        self._stops = re.compile(f"[{re.escape(''.join(firsts))}]")

    def read(self, root: Schema, out: ArgumentWriter) -> Wait[dict[str, Any]]:
        """Up to the tags that close the call, which must be there."""
        self._root = root
        self._out = out
        arguments: dict[str, Any] = yield from self._entries(root, 0)
        if not (yield from self._sees_call_close()):
            raise MalformedError
        return arguments

    def _entries(self, schema: object, depth: int) -> Wait[Any]:
        """An object, or where tags nest, perhaps an array."""
        if depth > _DEEPEST:
            raise MalformedError
        root = self._root
        out = self._out
        may_be_array = depth > 0 and "array" in schemas.all_types(schema, root)
        is_array = may_be_array and (yield from self._sees_key()) == ITEM
        listed = schemas.properties(schema, root)
        unseen = set(listed)
        entries: list[tuple[str, Any]] = []
        out.write("[" if is_array else "{")
        while opened := (yield from self._key()):
            key, is_string = opened
            if is_array and key != ITEM:
                raise MalformedError
            out.next_item(is_first=not entries, key=None if is_array else key)
            own = schemas.unlisted(schema, root, len(entries) if is_array else None)
            own = own if is_array else listed.get(key, own)
            unseen.discard(key)
            # The grammar lets any closing tag end the value of a key that the schema does not list.
            closing = {KEY: key} if is_array or key in listed else {}
            entries.append((key, (yield from self._value(closing, own, is_string, unseen, depth))))
        out.write("]" if is_array else "}")
        return [value for _, value in entries] if is_array else dict(entries)

    def _value(
        self, closing: Slots, schema: object, is_string: bool | None, unseen: set[str], depth: int
    ) -> Wait[Any]:
        """A value and its closing tag, which must have the slots in `closing`.

        `is_string` is what its opening tag says, if it says.
        """
        cursor = self._cursor
        start = self._cursor.at
        allowed = schemas.all_types(schema, self._root)
        if is_string is not None:
            allowed = frozenset(["string"]) if is_string else schemas.TYPES - {"string"}
        if self._tags.nests and allowed - {"string"} and (yield from self._sees_key()):
            value = yield from self._entries(schema, depth + 1)
            if (yield from cursor.match(self._value_close, closing)) is None:
                raise MalformedError
            return value
        if "string" not in allowed:
            with contextlib.suppress(MalformedError):
                value = yield from Literals(cursor).value(self._out)
                if (yield from self._closes_value(closing, depth)):
                    return value
            cursor.at = start
        text = yield from self._text(closing, allowed - {"string"}, unseen, depth)
        value = self._typed(text, schema, allowed)
        self._out.value(value)
        return value

    def _closes_value(self, closing: Slots, depth: int) -> Wait[bool]:
        """Take a closing tag. It counts only before another key or the call's end."""
        if (yield from self._cursor.match(self._value_close, closing)) is None:
            return False
        return bool(depth or (yield from self._sees_key()) or (yield from self._sees_call_end()))

    def _key(self) -> Wait[tuple[str, bool | None] | None]:
        """The next key, and whether its tag says that it is a string's."""
        cursor = self._cursor
        start = self._cursor.at
        for opening in self._value_opens:
            slots = yield from cursor.match((*self._key_open, KEY, *words(opening)))
            if slots and not slots[KEY].startswith("/"):
                is_told = len(self._value_opens) > 1
                return slots[KEY].strip(), opening == self._string_open if is_told else None
            cursor.at = start
        return None

    def _sees_key(self) -> Wait[str | None]:
        start = self._cursor.at
        opened = yield from self._key()
        self._cursor.at = start
        return opened and opened[0]

    def _text(
        self, closing: Slots, rivals: frozenset[str], unseen: set[str], depth: int
    ) -> Wait[str]:
        """`rivals` are the types other than a string that it may turn out to spell.

        Models forget the closing tag, before a key of the tool's that starts a line or at the end.
        """
        cursor = self._cursor
        yield from cursor.literal(self._before)
        if self._tags.wraps_cdata and (yield from cursor.literal(CDATA[0])):
            return (yield from self._section(rivals))
        start = cursor.at
        fallback = None
        send = self._sender(rivals, len(self._after))
        while (yield from cursor.seek(self._stops, _hold if fallback else send)):
            end = cursor.at
            if (yield from self._closes_value(closing, depth)):
                return self._cut(start, end)
            if cursor.at > end:
                if not fallback and (yield from self._sees_call_close()):
                    fallback = end, cursor.at
            elif self._starts_line(start, end) and (yield from self._sees_key()) in unseen:
                return self._cut(start, end)
            cursor.at = end
            if not fallback and (yield from self._sees_call_end(at_the_end=True)):
                fallback = end, end
            cursor.at = end + 1
        if not fallback:
            raise MalformedError
        end, cursor.at = fallback
        return self._cut(start, end)

    def _section(self, rivals: frozenset[str]) -> Wait[str]:
        """The rest of a CDATA section."""
        cursor = self._cursor
        start = self._cursor.at
        send = self._sender(rivals, 0)
        while (yield from cursor.seek(re.compile(r"\]"), send)):
            end = cursor.at
            if (yield from cursor.matches((CDATA[1], *self._value_close))):
                return cursor.spelt(start, end)
            cursor.at += 1
        raise MalformedError

    def _sender(self, rivals: frozenset[str], n_held: int) -> Callable[[], None]:
        """Sends on the text that starts here, once it is sure to be a string."""
        cursor = self._cursor
        start = self._cursor.at
        send = self._out.follower(cursor, n_held)

        def send_if_string() -> None:
            beginning = cursor.text[start : min(cursor.at, start + _LOOK)]
            bracketed = _BRACKETS.get(beginning.lstrip()[:1])
            if bracketed not in rivals and not _SCALAR_START.match(beginning):
                send()

        return send_if_string if rivals else send

    def _starts_line(self, start: int, end: int) -> bool:
        return bool(self._after) and self._cursor.text.endswith(self._after, start, end)

    def _cut(self, start: int, end: int) -> str:
        return self._cursor.spelt(start, end).removesuffix(self._after)

    def _sees_call_close(self) -> Wait[bool]:
        cursor = self._cursor
        return (yield from cursor.sees(self._call_close)) or (
            any(len(word) > 1 for word in self._outer_close)
            and (yield from cursor.sees(self._outer_close))
        )

    def _sees_call_end(self, *, at_the_end: bool = False) -> Wait[bool]:
        cursor = self._cursor
        start = self._cursor.at
        is_end = False
        if (yield from cursor.matches(self._call_close)):
            is_whole = not self._outer_close or (yield from cursor.matches(self._outer_close))
            if at_the_end:
                is_end = is_whole and (yield from cursor.sees_the_end())
            elif not (is_end := is_whole):
                cursor.at = start
                is_end = yield from self._follows_call()
        cursor.at = start
        return is_end

    def _typed(self, text: str, schema: object, allowed: frozenset[str]) -> Any:
        """Where a string is allowed, it is one unless it spells a value that fits the schema."""
        if allowed == {"string"}:
            return text
        with contextlib.suppress(MalformedError):
            value = literals.parse(text)
            if "string" not in allowed:
                return value
            is_rival = schemas.type_of(value) in allowed - {"string"}
            if is_rival and rules.fits(value, schema, self._root):
                return value
        if self._tags.nests and not text and "string" not in allowed:
            return [] if "array" in allowed else {} if "object" in allowed else None
        return text


def _hold() -> None:
    """Nothing is sent past a place where the value may have ended."""
