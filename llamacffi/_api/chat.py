"""Joins a chat's options to its prompt, its guide and its view."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from llamacffi._api.messages import ReplyEvents
from llamacffi._api.options import Constraints
from llamacffi._chat.guide import ReplyGuide
from llamacffi._chat.plan import plan
from llamacffi._chat.prompt import ChatPrompt, ReplyPrompt
from llamacffi._engine.request import Request
from llamacffi._native.projector import Projector
from llamacffi._native.tokenizer import Tokenizer

_PASSED_ON = ("tools", "template", "template_vars", "tool_choice", "parallel_tool_calls", "prefill")


def prepare(
    vocab: Tokenizer,
    projector: Projector | None,
    messages: Iterable[Any],
    options: Mapping[str, Any],
) -> ChatPrompt:
    return ChatPrompt(
        vocab,
        projector,
        messages,
        reasoning_asked=options.get("reasoning"),
        has_constraint=any(options.get(name) is not None for name in Constraints.__annotations__),
        **{name: options[name] for name in _PASSED_ON if name in options},
    )


def guided(
    chat: ChatPrompt, prompt: ReplyPrompt, vocab: Tokenizer, request: Request
) -> tuple[Request, Callable[[Request, list[int]], ReplyEvents]]:
    """The request with the reply's guide, and what makes a view of the reply."""
    own = plan(
        chat, prompt, vocab, request.grammar, has_processors=bool(request.sampler.processors)
    )
    if own.needs_a_guide:
        guide = functools.partial(ReplyGuide, own, vocab)
        if own.prefill:
            guide()  # so that a bad one raises at the call
        request = dataclasses.replace(request, guide=guide)
    return request, functools.partial(ReplyEvents, own)
