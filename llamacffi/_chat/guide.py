"""Steers a reply on the worker: ends a thought in time, and starts a grammar where it applies."""

import codecs
from dataclasses import dataclass

from llamacffi._chat.dialect import Dialect
from llamacffi._chat.parsing.reply import ReplyParser, Start
from llamacffi._chat.tools import Choice
from llamacffi._grammar.matcher import Constraint, Grammar
from llamacffi._native.interop import Floats
from llamacffi._native.tokenizer import Tokenizer


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What is known of a reply before it starts."""

    dialect: Dialect
    start: Start
    prefill: str  # respelt
    watched: Choice  # the tools whose calls are noticed
    calls: Grammar | None  # `None` if no call is allowed
    answer: Grammar | None  # the user's constraint
    budget: int | None  # of a thought, in tokens
    skips_ahead: bool  # through the forced tokens of a call

    @property
    def needs_a_guide(self) -> bool:
        return bool(self.watched.schemas or self.answer) or self.budget is not None

    def parser(self) -> ReplyParser:
        dialect = self.dialect
        parser = ReplyParser(
            dialect.format, self.start, self.watched.schemas, dialect.names, is_guided=True
        )
        parser.prefill(self.prefill)
        return parser


class ReplyGuide:
    """It reads the reply with the parser that readers use, so the two cannot disagree."""

    def __init__(self, plan: Plan, vocab: Tokenizer) -> None:
        self._plan, self._vocab = plan, vocab
        self._parser = plan.parser()
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._fed: list[str] = []
        self._constraint: Constraint | None = None
        self._is_final = False  # the reply ends with the constraint
        self._next: Grammar | None = plan.answer or (
            plan.calls if plan.watched.is_required else None
        )
        self._forced: list[int] = []  # not yet handed out
        self._n_forced = 0  # not yet accepted
        self._n_thought = 0
        self.is_preamble = bool(plan.answer)
        if not self._start_any_call():
            raise ValueError("prefill begins a tool call that the tools do not allow")
        self._look_ahead()

    @property
    def is_complete(self) -> bool:
        return bool(self._is_final and self._constraint and self._constraint.is_complete)

    def mask(self) -> Floats | None:
        constraint = self._constraint
        if constraint and (self._is_final or not constraint.may_end):
            return constraint.mask()
        return None

    def forced(self) -> list[int]:
        forced, self._forced = self._forced, []
        if forced or not (constraint := self._constraint):
            return forced
        skips_ahead = self._plan.skips_ahead or self._plan.answer
        return constraint.forced() if skips_ahead else constraint.detour()

    def accept(self, token: int) -> bool:
        if self._constraint and self._is_final:
            return self._constraint.accept(token)
        if (output := self._vocab.output(token)) is None:
            if self._next:  # the reply cannot end in its thought
                self._close_thought()
            return not self._next
        was_in_thought, state = self._parser.in_thought, self._decoder.getstate()
        text = self._plan.dialect.characters.get(token) or self._decoder.decode(output.data)
        if self._constraint and not self._constraint.takes(token):
            self._constraint = None  # the call was only talk, and the thought goes on
        self._parser.feed(text)
        if self._n_forced:
            self._n_forced -= 1
        elif not (self._start_any_call() and self._leave_thought(was_in_thought)):
            self._decoder.setstate(state)
            self._parser = self._plan.parser()
            self._parser.feed("".join(self._fed))
            self._forget_call()
            return False
        self._fed.append(text)
        self._n_thought += was_in_thought
        self._look_ahead()
        return True

    def _start_any_call(self) -> bool:
        """If a call has just begun, start its grammar. Says whether the text so far is allowed."""
        begun, plan = self._forget_call(), self._plan
        if not begun or self._constraint:
            return True
        if not plan.calls or self._decoder.getstate()[0]:
            return False
        written, end = begun
        constraint = Constraint(plan.calls)
        if not constraint.skip(plan.dialect.pieces(written + self._parser.cursor.text[end:])):
            return False
        self._constraint = constraint
        self._is_final = (
            not self._parser.in_thought or bool(self._next) or not plan.watched.is_parallel
        )
        return True

    def _forget_call(self) -> tuple[str, int] | None:
        if not (calls := self._parser.calls):
            return None
        begun, calls.begun = calls.begun, None
        return begun

    def _leave_thought(self, was_in_thought: bool) -> bool:
        """If the model has closed its thought and a grammar is next, bridge the way to that."""
        parser = self._parser
        if not (was_in_thought and self._next) or parser.in_thought or self._constraint:
            return True
        extra, bridge = parser.cursor.text[parser.settled :], self._bridge()
        if extra.strip() and not bridge.startswith(extra):
            return False
        self._force(bridge.removeprefix(extra) if bridge.startswith(extra) else bridge.lstrip())
        return True

    def _look_ahead(self) -> None:
        if self._n_forced or self._constraint:
            return
        if not self._parser.in_thought:
            if self._next:
                self._constraint, self._is_final = Constraint(self._next), True
                self.is_preamble = False
        elif self._is_over_budget() and not self._decoder.getstate()[0]:
            self._close_thought()

    def _is_over_budget(self) -> bool:
        return self._plan.budget is not None and self._n_thought >= self._plan.budget

    def _close_thought(self) -> None:
        self._force(self._plan.dialect.format.thought.close + self._bridge())

    def _bridge(self) -> str:
        shape = self._plan.dialect.format
        return shape.thought.bridge + ("" if self._plan.calls else shape.content_open)

    def _force(self, text: str) -> None:
        for piece in self._plan.dialect.pieces(text):
            self._forced += [piece] if isinstance(piece, int) else self._vocab.continuation(piece)
        self._n_forced = len(self._forced)
