"""What is known of a chat's reply before it starts."""

from dataclasses import dataclass

from llamacffi._chat.marker_tokens import MarkerTokens, marker_tokens_of
from llamacffi._chat.parser.reply_parser import ReplyParser
from llamacffi._chat.parser.start import Start
from llamacffi._chat.prompt import ChatPrompt, ReplyPrompt
from llamacffi._chat.tool_grammar import calls
from llamacffi._chat.tools import Choice
from llamacffi._engine.request import Request
from llamacffi._grammar.matcher import Grammar
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks


@dataclass(frozen=True, kw_only=True)
class Plan:
    marker_tokens: MarkerTokens
    start: Start
    prefill: str  # respelt
    stops: list[str]
    watched: Choice  # the tools whose calls are noticed
    calls: Grammar | None  # `None` if no call is allowed
    answer: Grammar | None  # the user's constraint, unless a call is required
    is_constrained: bool  # the user gave one, so that the reply's text is the answer alone
    # Where the model chooses between calls and the answer, the markers that come before each.
    before_calls: tuple[Grammar | None, ...]  # any one of these
    before_answer: Grammar | None
    budget: int | None  # of a thought, in tokens

    @property
    def needs_grammar(self) -> bool:
        return bool(self.watched.schemas or self.answer) or self.budget is not None

    def parser(self) -> ReplyParser:
        marker_tokens = self.marker_tokens
        parser = ReplyParser(
            marker_tokens.format,
            self.start,
            self.watched.schemas,
            marker_tokens.texts,
            has_grammar=True,
        )
        parser.prefill(self.prefill)
        return parser


def plan(chat: ChatPrompt, prompt: ReplyPrompt, vocab: Tokenizer, request: Request) -> Plan:
    marker_tokens = marker_tokens_of(prompt.format, vocab)
    choice = chat.choice
    answer = None if choice.is_required else request.grammar
    watched = choice
    if not (choice.schemas or answer):  # so that a call can be refused as it begins
        watched = Choice(chat.tools.schemas)

    def marker(pattern: str) -> Grammar | None:
        return calls.of_pattern(vocab, marker_tokens, pattern) if pattern.strip() else None

    chat_format = marker_tokens.format
    before_calls = [""]
    before_answer = ""
    if answer and choice.schemas and prompt.is_in_content:
        before_calls = [chat_format.content_close]
    elif answer and choice.schemas:
        before_answer = chat_format.content_open
        if chat_format.content_open.strip() and chat_format.content_close.strip():
            empty_content = chat_format.content_open + chat_format.content_close
            before_calls.append(empty_content)
    with checks.argument("tools"):
        grammar = (
            calls.compiled(vocab, marker_tokens, choice, chat.tools.strict)
            if choice.schemas
            else None
        )
    return Plan(
        marker_tokens=marker_tokens,
        start=prompt.start,
        prefill=marker_tokens.respell(chat.prefill),
        stops=request.stop_texts,
        watched=watched,
        calls=grammar,
        answer=answer,
        is_constrained=bool(request.grammar),
        before_calls=tuple(map(marker, before_calls)),
        before_answer=marker(before_answer),
        budget=chat.reasoning.budget,
    )
