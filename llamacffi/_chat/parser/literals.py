"""Reads a value in JSON, in Python's syntax, or with a template's own quote token."""

import contextlib
import json
import re
from collections.abc import Callable
from typing import Any

from llamacffi._chat.format.definition import MARKERS
from llamacffi._chat.parser.argument_writer import SILENT, ArgumentWriter
from llamacffi._chat.parser.cursor import Cursor, Wait

_DEEPEST = 100
_BARE = re.compile(r"[\w.+\-]*")
_BARE_KEY = re.compile(rf"[^:=,(){{}}\[\]\n{MARKERS}]*")
_STRING_STOPS = {quote: re.compile(rf"[\\{quote}]") for quote in "\"'"}
_CONSTANTS = {
    "true": True,
    "false": False,
    "null": None,
    "True": True,
    "False": False,
    "None": None,
}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|.)", re.S)
_ESCAPED = dict(zip("bfnrt\\/'\"", "\b\f\n\r\t\\/'\"", strict=True))
# Up to an escape that is not all there yet, as half of a surrogate pair is not.
_WHOLE_ESCAPES = re.compile(
    r"(?:[^\\]+|\\u[dD][89abAB]..\\u....|\\u(?![dD][89abAB])....|\\x..|\\U.{8}|\\[^uxU])*+", re.S
)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")


# Reads the value of a key, and is shown the entries before it.
ReadValue = Callable[[str, dict[str, Any]], Wait[Any]]


class MalformedError(Exception):
    """What looked like a call is not one."""


def is_bare_key(key: str) -> bool:
    """Whether an object's key is read back the same when it is written without quotes."""
    return key == key.strip() and key[:1] not in ("", "'", '"') and bool(_BARE_KEY.fullmatch(key))


def parse(text: str) -> Any:
    """The value that is all of `text`."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text, strict=False, parse_constant=_refuse)
    cursor = Cursor(None, {})
    cursor.text = text.strip()
    cursor.is_final = True
    try:
        next(Literals(cursor).value())
    except StopIteration as done:
        if cursor.at == len(cursor.text):
            return done.value
    raise MalformedError


class Literals:
    def __init__(self, cursor: Cursor, quote: str = "") -> None:
        self._cursor = cursor
        self._quote = quote

    def value(self, out: ArgumentWriter = SILENT, depth: int = 0) -> Wait[Any]:
        cursor = self._cursor
        yield from cursor.space()
        if depth > _DEEPEST:
            raise MalformedError
        if (yield from cursor.literal("{")):
            return (yield from self._entries(":", "}", out, lambda *_: self.value(out, depth + 1)))
        if (yield from cursor.literal("[")):
            out.write("[")
            items: list[Any] = []
            while not (yield from self._closes("]", is_first=not items)):
                out.next_item(is_first=not items)
                items.append((yield from self.value(out, depth + 1)))
            out.write("]")
            return items
        value = yield from self._string(out)
        if value is None:
            value = _scalar((yield from cursor.run(_BARE)))
        out.value(value)
        return value

    def fields(self, read: ReadValue) -> Wait[dict[str, Any]]:
        """An object, of whose values `read` takes each."""
        if not (yield from self._cursor.matches(["{"])):
            raise MalformedError
        return (yield from self._entries(":", "}", SILENT, read))

    def keywords(self, out: ArgumentWriter) -> Wait[dict[str, Any]]:
        """`(a=1, b="c")`."""

        def read(*_: object) -> Wait[Any]:
            text = yield from self._string(out, is_keyword=True)
            if text is None:
                return (yield from self.value(out, 1))
            out.value(text)
            return text

        if not (yield from self._cursor.matches(["("])):
            raise MalformedError
        return (yield from self._entries("=", ")", out, read))

    def _entries(
        self, joiner: str, closer: str, out: ArgumentWriter, read: ReadValue
    ) -> Wait[dict[str, Any]]:
        cursor = self._cursor
        entries = dict[str, Any]()
        out.write("{")
        while not (yield from self._closes(closer, is_first=not entries)):
            key = yield from self._string(SILENT)
            if key is None:
                key = (yield from cursor.run(_BARE_KEY)).strip() or None
            if key is None or not (yield from cursor.matches([joiner])):
                raise MalformedError
            out.next_item(is_first=not entries, key=key)
            yield from cursor.space()
            entries[key] = yield from read(key, entries)
        out.write("}")
        return entries

    def _closes(self, closer: str, *, is_first: bool) -> Wait[bool]:
        """Take the closer, or else the comma before the next item."""
        cursor = self._cursor
        has_comma = not is_first and (yield from cursor.matches([","]))
        yield from cursor.space()
        if (yield from cursor.literal(closer)):
            return True
        if not (is_first or has_comma):
            raise MalformedError
        return False

    def _string(self, out: ArgumentWriter, *, is_keyword: bool = False) -> Wait[str | None]:
        cursor = self._cursor
        if self._quote and (yield from cursor.literal(self._quote)):
            return (yield from self._verbatim(out))
        quote = yield from cursor.peek()
        if quote not in _STRING_STOPS:
            return None
        cursor.at += 1
        start = sent = cursor.at

        def send() -> None:
            nonlocal sent
            end = _WHOLE_ESCAPES.match(cursor.text, sent).end()  # type: ignore[union-attr]
            out.extend_string(_unescaped(cursor.spelt(sent, end)))
            sent = end

        while stop := (yield from cursor.seek(_STRING_STOPS[quote], send)):
            cursor.at += 1
            if stop == "\\":
                cursor.at += len((yield from cursor.peek()))
            elif not is_keyword or (yield from self._ends_a_keyword()):
                return _unescaped(cursor.spelt(start, cursor.at - 1))
        raise MalformedError

    def _ends_a_keyword(self) -> Wait[bool]:
        """Templates and models leave quotes inside these strings unescaped."""
        cursor = self._cursor
        start = self._cursor.at
        if (yield from cursor.matches([","])) and not (yield from cursor.sees([")"])):
            yield from cursor.space()
            is_end = bool((yield from cursor.run(_BARE_KEY))) and (yield from cursor.peek()) == "="
        else:
            is_end = (yield from cursor.matches([")"])) and (yield from self._sees_any(",]"))
        cursor.at = start
        return is_end

    def _verbatim(self, out: ArgumentWriter) -> Wait[str]:
        """The closing quote is the first that a value's end can follow."""
        cursor = self._cursor
        start = self._cursor.at
        first = re.compile(re.escape(self._quote[0]))
        send = out.follower(cursor)
        while (yield from cursor.seek(first, send)):
            end = cursor.at
            if (yield from cursor.literal(self._quote)) and (yield from self._sees_any(",:]}")):
                return cursor.spelt(start, end)
            cursor.at = end + 1
        raise MalformedError

    def _sees_any(self, characters: str) -> Wait[bool]:
        """The end counts as any."""
        cursor = self._cursor
        start = self._cursor.at
        yield from cursor.space()
        found = yield from cursor.peek()
        cursor.at = start
        return found in characters


def _scalar(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    with contextlib.suppress(ValueError):  # too many digits
        if _NUMBER.fullmatch(text):
            return json.loads(text)
    raise MalformedError


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    with contextlib.suppress(ValueError):
        return str(json.loads(f'"{text}"', strict=False))
    halves = _ESCAPE.sub(_character, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    """An escape of JSON's or of Python's. An unknown one stays as it is."""
    code = escape[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _ESCAPED.get(code, escape[0])


def _refuse(constant: str) -> None:
    raise ValueError(constant)
