"""Reads a chat's reply once, on the worker, for its lazy grammar and for all of its readers."""

import codecs
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from llamacffi._chat.parser.reply_parser import Part
from llamacffi._chat.plan import Plan
from llamacffi._engine.detokenizer import IncrementalDetokenizer


class Route(Enum):
    """What a token's text is taken for."""

    PARSED = auto()  # a thought, content or a call, as its markers say
    ANSWER = auto()  # content that a constraint has shaped, whatever it looks like
    UNDECIDED = auto()  # it fits both a call and the constraint, so far


class Progress(NamedTuple):
    """What has become certain with one token, or with the end."""

    start: int  # where the token's text starts, counted as the parts' ends are
    text: str  # more of `Result.text`
    parts: Sequence[Part]
    is_aligned: bool  # no text is held back
    route: Route


class _Staged(NamedTuple):
    text: str
    parts: list[Part]
    decoder_state: tuple[bytes, int]  # before it


class Reply:
    """The `OutputParser` of a chat. Its stop strings apply to the content alone."""

    def __init__(self, plan: Plan) -> None:
        self.parser = plan.parser()
        self.route = Route.PARSED  # of the next token; the lazy grammar sets it
        self._plan = plan
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._stops = IncrementalDetokenizer(plan.stops)
        self._staged: _Staged | None = None
        self._undecided = ""
        self._length = len(plan.prefill)  # of all the text so far
        self._unshown = ""  # the end of that text, which is not in `Result.text` yet
        self._n_safe = self._length  # how much of it no stop string can cut

    @property
    def stop(self) -> str | None:
        return self._stops.stop

    @property
    def is_mid_character(self) -> bool:
        return bool(self._decoder.getstate()[0])

    def try_out(self, token: int, data: bytes) -> None:
        """Show the parser a token, which is then either fed or taken back."""
        state = self._decoder.getstate()
        text = self._decode(token, data)
        self._staged = _Staged(text, self.parser.feed(text), state)

    def take_back(self) -> None:
        staged = self._staged
        if staged:
            self._decoder.setstate(staged.decoder_state)
            earlier = self.parser.cursor.text[len(self._plan.prefill) : self._length]
            self.parser = self._plan.parser()
            self.parser.feed(earlier)
            self._staged = None

    def feed(self, token: int, data: bytes) -> Progress:
        start = self._length
        staged = self._staged
        self._staged = None
        text = staged.text if staged else self._decode(token, data)
        self._length += len(text)
        return self._progress(start, text, staged.parts if staged else self._routed(text))

    def finish(self, *, is_cut: bool) -> Progress:
        self.take_back()
        if self.stop:
            return Progress(self._length, "", (), True, self.route)
        if self.route is Route.UNDECIDED:
            self.route = Route.ANSWER
        parts = self._routed("") + self.parser.finish()
        # The parser holds back only white space, and what may be a call or a marker.
        has_markup = any(part.kind == "content" and part.text.strip() for part in parts)
        if is_cut and has_markup and self.route is Route.PARSED and self._plan.watched.schemas:
            parts = [part for part in parts if part.kind != "content"]
        return self._progress(self._length, "", parts, is_last=True)

    def _decode(self, token: int, data: bytes) -> str:
        character = self._plan.marker_tokens.characters.get(token)
        if character and self.route is not Route.ANSWER:
            return self._decoder.decode(b"", final=True) + character
        return self._decoder.decode(data)

    def _routed(self, text: str) -> list[Part]:
        if self.route is Route.UNDECIDED:
            self._undecided += text
            return []
        held = self._undecided
        self._undecided = ""
        if self.route is Route.PARSED:
            return self.parser.feed(held + text)
        held = held.translate(self._plan.marker_tokens.translation)
        self._unshown += held + text
        parts = self.parser.finish()  # the thought, if that is not finished yet
        return [*parts, Part("content", self._length, held + text)] if held + text else parts

    def _progress(
        self, start: int, text: str, parts: list[Part], *, is_last: bool = False
    ) -> Progress:
        if not self._plan.is_constrained:
            self._unshown += text
        settled = self.parser.settled if self.route is Route.PARSED else self._length
        if self._plan.stops:
            parts = self._up_to_a_stop(parts, is_last=is_last)
            if not (self._stops.n_held or self.stop):
                self._n_safe = self._length if is_last else max(self._n_safe, settled)
            settled = self._n_safe
        n_held = self._length - self._n_safe if self._plan.stops else 0
        cut = max(len(self._unshown) - n_held, 0)
        shown = self._unshown[:cut]
        self._unshown = self._unshown[cut:]
        if not shown.isascii():
            shown = shown.translate(self._plan.marker_tokens.translation)
        is_aligned = settled == self._length and not (self._undecided or self.is_mid_character)
        return Progress(start, shown, parts, is_aligned, self.route)

    def _up_to_a_stop(self, parts: list[Part], *, is_last: bool) -> list[Part]:
        stops = self._stops
        result = list[Part]()

        def release() -> None:
            held = stops.flush()
            if held:
                self._n_safe += len(held)
                result.append(Part("content", self._n_safe, held))

        for part in parts:
            if part.kind != "content" or part.is_new:
                release()
            if part.kind != "content":
                result.append(part)
                self._n_safe = part.end
                continue
            n_given = stops.n_held + len(part.text)
            text = stops.feed_text(part.text)
            self._n_safe = self._before(part.end, n_given - len(text))
            if text:
                result.append(part._replace(end=self._n_safe, text=text))
            if self.stop:
                return result
        if is_last:
            release()
        return result

    def _before(self, end: int, n_characters: int) -> int:
        """The place so many characters before `end`. A marker has as many as it shows."""
        offset = self._length - len(self._unshown)
        texts = self._plan.marker_tokens.texts
        while n_characters > 0 and end > offset:
            end -= 1
            character = self._unshown[end - offset]
            n_characters -= len(texts.get(character, character))
        return end
