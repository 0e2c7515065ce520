"""Prepares what reads and steers a chat's reply."""

from llamacffi._chat.dialect import dialect_of
from llamacffi._chat.guide import Plan
from llamacffi._chat.prompt import ChatPrompt, ReplyPrompt
from llamacffi._chat.tool_grammar import calls
from llamacffi._chat.tools import Choice
from llamacffi._grammar.matcher import Grammar
from llamacffi._native.tokenizer import Tokenizer


def plan(
    chat: ChatPrompt,
    prompt: ReplyPrompt,
    vocab: Tokenizer,
    answer: Grammar | None,
    *,
    has_processors: bool,
) -> Plan:
    dialect, choice = dialect_of(chat.format, vocab), chat.choice
    may_call = bool(choice.schemas) and not answer
    # Under "none" the tools are still watched for, so that a call can be refused as it begins.
    watched = Choice({}) if answer else choice if may_call else Choice(chat.tools.schemas)
    return Plan(
        dialect=dialect,
        start=prompt.start,
        prefill=dialect.respell(chat.prefill),
        watched=watched,
        calls=calls.compiled(vocab, dialect, choice) if may_call else None,
        answer=answer,
        budget=chat.reasoning.budget,
        skips_ahead=not has_processors,
    )
