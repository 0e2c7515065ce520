"""Writes a call's arguments as JSON while they are being read, whatever syntax they have."""

import json
from collections.abc import Callable

from llamacffi._chat.parser.cursor import Cursor


class ArgumentWriter:
    """A streaming JSON writer.

    Its pieces add up to what `as_json` gives for the whole, and with no `send` it does nothing.
    """

    def __init__(self, send: Callable[[str], None] | None = None) -> None:
        self._send = send
        self._n_sent: int | None = None  # characters of a string that is still open

    def write(self, text: str) -> None:
        if self._send:
            self._send(text)

    def next_item(self, *, is_first: bool, key: str | None = None) -> None:
        if not is_first:
            self.write(", ")
        if key is not None and self._send:
            self._send(f"{as_json(key)}: ")

    def extend_string(self, text: str) -> None:
        """More of a string, which `value` will be given whole."""
        if text and self._send:
            quoted = as_json(text)
            self._send(quoted[:-1] if self._n_sent is None else quoted[1:-1])
            self._n_sent = (self._n_sent or 0) + len(text)

    def follower(self, cursor: Cursor, n_held: int = 0) -> Callable[[], None]:
        """For a string with no escapes that starts at the cursor: sends what that has since passed.

        The last `n_held` characters wait, as they may turn out to be no part of it.
        """
        sent = cursor.at

        def send() -> None:
            nonlocal sent
            end = max(cursor.at - n_held, sent)
            self.extend_string(cursor.spelt(sent, end))
            sent = end

        return send

    def value(self, value: object) -> None:
        if not self._send:
            return
        if isinstance(value, str) and self._n_sent is not None:
            self._send(as_json(value[self._n_sent :])[1:])
        else:
            self._send(as_json(value))
        self._n_sent = None


SILENT = ArgumentWriter()


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
