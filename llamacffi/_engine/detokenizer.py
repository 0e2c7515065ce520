"""Turns token bytes into text that is safe to show: whole characters, and no stop string."""

import codecs
from collections.abc import Sequence


class IncrementalDetokenizer:
    def __init__(self, stops: Sequence[str]) -> None:
        self.stop: str | None = None  # the stop string that has matched
        self._stops = stops
        self._longest = max(map(len, stops), default=0)
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._held = ""  # could be the start of a stop string

    def feed(self, data: bytes) -> str:
        """The text that is safe to show once `data` is added."""
        return self.feed_text(self._decoder.decode(data))

    def feed_text(self, more: str) -> str:
        text = self._held + more
        if not self._stops:
            return text
        found = [(text.find(stop), stop) for stop in self._stops if stop in text]
        if found:
            at, self.stop = min(found)
            self._held = ""
            return text[:at]
        tail = range(max(0, len(text) - self._longest), len(text))
        unsure = (at for at in tail if any(s.startswith(text[at:]) for s in self._stops))
        cut = next(unsure, len(text))
        self._held = text[cut:]
        return text[:cut]

    @property
    def n_held(self) -> int:
        """How many decoded characters are held back, as the possible start of a stop string."""
        return len(self._held)

    @property
    def is_mid_character(self) -> bool:
        return bool(self._decoder.getstate()[0])

    def flush(self) -> str:
        """What was held back. A character that was left unfinished is dropped."""
        held = self._held
        self._held = ""
        return held


class StopFinder:
    """The `OutputParser` of a plain completion. It only looks for stop strings."""

    def __init__(self, stops: Sequence[str]) -> None:
        self._filter = IncrementalDetokenizer(stops)

    @property
    def stop(self) -> str | None:
        return self._filter.stop

    def feed(self, token: int, data: bytes) -> None:
        self._filter.feed(data)

    def finish(self, *, is_cut: bool) -> None:
        pass
