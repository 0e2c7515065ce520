"""A chat's lazy grammar: it enforces the reasoning budget, and starts a call's grammar."""

from llamacffi._chat.branches import Branch, Branches
from llamacffi._chat.output_parser import Reply
from llamacffi._chat.plan import Plan
from llamacffi._grammar.matcher import Constraint, Grammar
from llamacffi._interop import Floats
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling.batch_sampler import Filter

# A model that is cut off in mid-sentence otherwise goes on thinking in its answer.
_OUT_OF_BUDGET = "\n\nMy time to think is up, so I will work it out and answer now."


class ReplyGrammar:
    """The `LazyGrammar` of a chat.

    It follows the reply's own parser, so the two cannot disagree.
    """

    def __init__(self, plan: Plan, vocab: Tokenizer, reply: Reply, *, skips_ahead: bool) -> None:
        self._plan = plan
        self._vocab = vocab
        self._reply = reply
        self._skips_ahead = skips_ahead
        # Whether a grammar must start after any thought.
        self._is_due = bool(plan.answer) or plan.watched.is_required
        self._rest: Branches | None = None  # the reply ends with this
        self._talk: Constraint | None = None  # for a call in a thought, which may yet go on
        self._forced: list[int] = []  # not yet handed out
        self._n_forced = 0  # not yet accepted
        self._n_thought = 0
        if not self._start_any_call():
            raise ValueError("prefill begins a tool call that the tools do not allow")
        self._look_ahead()

    @property
    def is_complete(self) -> bool:
        return bool(self._rest and self._rest.is_complete)

    def mask(self) -> Floats | None:
        constraint = self._constraint()
        return constraint.mask() if constraint else None

    def filter(self) -> Filter | None:
        constraint = self._constraint()
        return constraint.filter() if constraint else None

    def _constraint(self) -> Branches | Constraint | None:
        if self._rest:
            return self._rest
        return self._talk if self._talk and not self._talk.may_end else None

    def forced(self) -> list[int]:
        forced = self._forced
        self._forced = []
        if self._rest:
            return self._rest.forced()
        if self._talk:
            return self._talk.forced() if self._skips_ahead else self._talk.detour()
        return forced

    def accept(self, token: int) -> bool:
        reply = self._reply
        output = self._vocab.output(token)
        if self._rest:
            self._rest.accept(token)
            if output is not None:
                reply.route = self._rest.route
            return True
        if output is None:
            if self._is_due:  # the reply cannot end in its thought
                self._close_thought()
            return not self._is_due
        was_in_thought = reply.parser.in_thought
        if self._talk and not self._talk.takes(token):
            self._talk = None
        reply.try_out(token, output.data)
        if self._n_forced:
            self._n_forced -= 1
        elif not (self._start_any_call() and self._leave_thought(was_in_thought)):
            reply.take_back()
            self._take_begun_call()
            return False
        self._n_thought += was_in_thought
        self._look_ahead()
        return True

    def _start_any_call(self) -> bool:
        """If a call has just begun, start its grammar. Says whether the text so far is allowed."""
        begun = self._take_begun_call()
        plan = self._plan
        parser = self._reply.parser
        if not begun or self._talk:
            return True
        if not plan.calls or self._reply.is_mid_character:
            return False
        written, end = begun
        constraint = Constraint(plan.calls)
        if not constraint.skip(plan.marker_tokens.pieces(written + parser.cursor.text[end:])):
            return False
        if parser.in_thought and plan.watched.is_parallel and not self._is_due:
            self._talk = constraint
        else:
            branch = Branch([constraint], is_answer=False)
            self._rest = Branches([branch], skips_ahead=self._skips_ahead)
        return True

    def _take_begun_call(self) -> tuple[str, int] | None:
        calls = self._reply.parser.calls
        if not calls:
            return None
        begun = calls.begun
        calls.begun = None
        return begun

    def _leave_thought(self, was_in_thought: bool) -> bool:
        """If the model has closed its thought and a grammar is next, bridge the way to that."""
        parser = self._reply.parser
        if not (was_in_thought and self._is_due) or parser.in_thought or self._rest:
            return True
        extra = parser.cursor.text[parser.settled :]
        bridge = self._bridge()
        if extra.strip() and not bridge.startswith(extra):
            return False
        self._force(bridge.removeprefix(extra) if bridge.startswith(extra) else bridge.lstrip())
        return True

    def _look_ahead(self) -> None:
        if self._n_forced or self._rest or self._talk:
            return
        budget = self._plan.budget
        if not self._reply.parser.in_thought:
            if self._is_due:
                self._rest = Branches(self._branches(), skips_ahead=self._skips_ahead)
        elif budget is not None and self._n_thought >= budget and not self._reply.is_mid_character:
            self._close_thought(_OUT_OF_BUDGET if budget else "")

    def _branches(self) -> list[Branch]:
        def branch(*grammars: Grammar | None, is_answer: bool) -> Branch:
            return Branch([Constraint(each) for each in grammars if each], is_answer=is_answer)

        plan = self._plan
        branches = []
        if plan.calls:
            branches += [
                branch(marker, plan.calls, is_answer=False) for marker in plan.before_calls
            ]
        if plan.answer:
            branches.append(branch(plan.before_answer, plan.answer, is_answer=True))
        return branches

    def _close_thought(self, last_words: str = "") -> None:
        self._force(last_words + self._plan.marker_tokens.format.thought.close + self._bridge())

    def _bridge(self) -> str:
        chat_format = self._plan.marker_tokens.format
        return chat_format.thought.bridge + ("" if self._plan.calls else chat_format.content_open)

    def _force(self, text: str) -> None:
        for piece in self._plan.marker_tokens.pieces(text):
            self._forced += [piece] if isinstance(piece, int) else self._vocab.continuation(piece)
        self._n_forced = len(self._forced)
