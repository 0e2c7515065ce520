"""Turns token bytes into text that is safe to show: whole characters, and no stop string."""

import codecs
from collections.abc import Sequence


class TextFilter:
    def __init__(self, stops: Sequence[str]) -> None:
        self.stopped = False
        self._stops = stops
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._held = ""  # could be the start of a stop string

    def feed(self, data: bytes) -> str:
        """The text that `data` settles."""
        text = self._held + self._decoder.decode(data)
        if not self._stops:
            return text
        if found := [at for stop in self._stops if (at := text.find(stop)) >= 0]:
            self.stopped, self._held = True, ""
            return text[: min(found)]
        unsure = (
            at for at in range(len(text)) if any(s.startswith(text[at:]) for s in self._stops)
        )
        cut = next(unsure, len(text))
        self._held = text[cut:]
        return text[:cut]

    def flush(self) -> str:
        """What was held back. A character that was left unfinished is dropped."""
        return self._held
