"""Turns token bytes into text that is safe to show: whole characters, and no stop string."""

import codecs
from collections.abc import Sequence


class TextFilter:
    def __init__(self, stops: Sequence[str]) -> None:
        self.stopped = False
        self._stops = stops
        self._longest = max(map(len, stops), default=0)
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
        tail = range(max(0, len(text) - self._longest), len(text))
        unsure = (at for at in tail if any(s.startswith(text[at:]) for s in self._stops))
        cut = next(unsure, len(text))
        self._held = text[cut:]
        return text[:cut]

    @property
    def n_held(self) -> int:
        """The characters that are decoded but not settled."""
        return len(self._held)

    @property
    def is_mid_character(self) -> bool:
        return bool(self._decoder.getstate()[0])

    def flush(self) -> str:
        """What was held back. A character that was left unfinished is dropped."""
        return self._held
