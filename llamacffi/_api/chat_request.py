"""Gives a chat's request its parser, its grammars and its views."""

import dataclasses
import functools

from llamacffi._api.reply_views import ReplyViews
from llamacffi._api.views import MakeViews
from llamacffi._chat.lazy_grammar import ReplyGuide
from llamacffi._chat.output_parser import Reply
from llamacffi._chat.plan import Plan
from llamacffi._engine.request import Request
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks


def guided(plan: Plan, vocab: Tokenizer, request: Request) -> tuple[Request, MakeViews]:
    """The request with the reply's parser and guide, and what makes its readers' views."""
    guide = None
    if plan.needs_a_guide:
        # A processor expects to see each token of a call.
        skips_ahead = not request.sampler.processors
        guide = functools.partial(ReplyGuide, plan, vocab, skips_ahead=skips_ahead)
        if plan.prefill:
            with checks.argument("prefill"):
                guide(Reply(plan))  # so that a bad one raises at the call
    request = dataclasses.replace(request, parser=functools.partial(Reply, plan), guide=guide)
    return request, functools.partial(ReplyViews, plan)
