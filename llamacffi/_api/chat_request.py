"""Gives a chat's request its parser, its grammars and its views."""

import dataclasses
import functools

from llamacffi._api.reply_views import ReplyViews
from llamacffi._api.views import MakeViews
from llamacffi._chat.lazy_grammar import ReplyGrammar
from llamacffi._chat.output_parser import Reply
from llamacffi._chat.plan import Plan
from llamacffi._engine.request import Request
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks


def with_grammar(plan: Plan, vocab: Tokenizer, request: Request) -> tuple[Request, MakeViews]:
    """The request with the reply's parser and guide, and what makes its readers' views."""
    lazy_grammar = None
    if plan.needs_grammar:
        # A processor expects to see each token of a call.
        skips_ahead = not request.sampler.processors
        lazy_grammar = functools.partial(ReplyGrammar, plan, vocab, skips_ahead=skips_ahead)
        if plan.prefill:
            with checks.argument("prefill"):
                lazy_grammar(Reply(plan))  # so that a bad one raises at the call
    request = dataclasses.replace(
        request, parser=functools.partial(Reply, plan), lazy_grammar=lazy_grammar
    )
    return request, functools.partial(ReplyViews, plan)
