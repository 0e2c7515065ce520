"""Reads arguments that each have their own tags. Only the schema tells "123" from 123."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from llamacffi._chat.format.model import KEY, Calls, Tagged, is_tag, words
from llamacffi._chat.parsing import literals
from llamacffi._chat.parsing.cursor import Cursor, Wait
from llamacffi._chat.parsing.literals import MalformedError
from llamacffi._grammar.json_schema import options as schemas
from llamacffi._grammar.json_schema.options import Schema

CDATA = "<![CDATA[", "]]>"
ITEM = "item"  # the key of an array's items, where tags nest
_DEEPEST = 100


class TaggedArguments:
    def __init__(
        self, cursor: Cursor, calls: Calls, tags: Tagged, follows_call: Callable[[], Wait[bool]]
    ) -> None:
        """`follows_call` sees whether what comes next is what can follow a whole call."""
        self._cursor, self._tags, self._follows_call = cursor, tags, follows_call
        self._key_open, self._value_close = words(tags.key_open), words(tags.value_close)
        self._value_opens = dict.fromkeys(pattern for _, pattern in tags.value_opens)
        self._string_open = dict(tags.value_opens)["string"]
        self._before = self._string_open[len(self._string_open.rstrip()) :]
        self._after = tags.value_close.removesuffix(tags.value_close.lstrip())
        # A call's end is known from the first tag that could not start another key.
        last = words(calls.last)
        ends = (n for n, word in enumerate(last, 1) if is_tag(word) or word == ">")
        n = next((n for n in ends if last[:n] != self._key_open[:n]), len(last))
        self._call_close, self._outer_close = last[:n], last[n:]
        firsts = {self._key_open[0][0], self._value_close[0][0], last[0][0]}
        self._stops = re.compile(f"[{re.escape(''.join(firsts))}]")

    def read(self, root: Schema) -> Wait[dict[str, Any]]:
        """Up to the tags that close the call, which must be there."""
        arguments = dict((yield from self._entries(root, root, 0)))
        if not (yield from self._sees_call_close()):
            raise MalformedError
        return arguments

    def _entries(self, schema: object, root: Schema, depth: int) -> Wait[list[tuple[str, Any]]]:
        if depth > _DEEPEST:
            raise MalformedError
        entries: list[tuple[str, Any]] = []
        listed = schemas.properties(schema, root)
        is_array = depth and "array" in schemas.all_types(schema, root)
        while opened := (yield from self._key()):
            key, is_string = opened
            index = len(entries) if is_array and key == ITEM else None
            own = listed.get(key) or schemas.unlisted(schema, root, index)
            allowed = schemas.all_types(own, root)
            if self._tags.nests and allowed - {"string"} and (yield from self._sees_key()):
                inner = yield from self._entries(own, root, depth + 1)
                if (yield from self._cursor.match(self._value_close, {KEY: key})) is None:
                    raise MalformedError
                is_list = "array" in allowed and all(name == ITEM for name, _ in inner)
                value = [item for _, item in inner] if is_list else dict(inner)
            else:
                text = yield from self._text(key, listed.keys() - {key, *dict(entries)}, depth)
                value = self._typed(text, allowed, is_string)
            entries.append((key, value))
        return entries

    def _key(self) -> Wait[tuple[str, bool | None] | None]:
        """The next key, and whether its tag says that it is a string's."""
        cursor, start = self._cursor, self._cursor.at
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

    def _text(self, key: str, unseen: set[str], depth: int) -> Wait[str]:
        """A closing tag counts only before another key or the call's end.

        Models also forget it, before a key of the tool's that starts a line or before the end.
        """
        cursor = self._cursor
        yield from cursor.literal(self._before)
        start, fallback = cursor.at, None
        if self._tags.wraps_cdata and (yield from cursor.literal(CDATA[0])):
            while (yield from cursor.seek(re.compile(r"\]"))):
                end = cursor.at
                if (yield from cursor.matches((CDATA[1], *self._value_close))):
                    return cursor.spelt(start + len(CDATA[0]), end)
                cursor.at += 1
            raise MalformedError
        while (yield from cursor.seek(self._stops)):
            end = cursor.at
            if (yield from cursor.match(self._value_close, {KEY: key})) is not None:
                if depth or (yield from self._sees_key()) or (yield from self._sees_call_end()):
                    return self._cut(start, end)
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
        cursor, start = self._cursor, self._cursor.at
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

    def _typed(self, text: str, allowed: frozenset[str], is_string: bool | None) -> Any:
        if is_string or (is_string is None and allowed == {"string"}):
            return text
        with contextlib.suppress(MalformedError):
            value = literals.parse(text)
            kind = schemas.type_of(value)
            if is_string is False or "string" not in allowed or kind in allowed - {"string"}:
                return value
        if self._tags.nests and not text and "string" not in allowed:
            return [] if "array" in allowed else {} if "object" in allowed else None
        return text
