"""The grammar of all the calls in a reply, from their first marker to the end."""

import contextlib
import functools
import itertools
import json
from collections.abc import Collection

from llamacffi._chat.format.definition import NAME, atoms
from llamacffi._chat.marker_tokens import MarkerTokens
from llamacffi._chat.tool_grammar.arguments import Arguments
from llamacffi._chat.tool_grammar.patterns import PatternLark
from llamacffi._chat.tools import Choice
from llamacffi._grammar import bounds
from llamacffi._grammar.json_schema.prepare import Schema
from llamacffi._grammar.lark import either
from llamacffi._grammar.matcher import Grammar, compile_lark
from llamacffi._loader import log
from llamacffi._native.tokenizer.tokenizer import Tokenizer

Faults = dict[str, str]  # by tool

_FAILURES = (ValueError, TypeError, RecursionError)  # of a schema that is malformed, or too large


def compiled(
    vocab: Tokenizer, marker_tokens: MarkerTokens, choice: Choice, strict: Collection[str]
) -> Grammar:
    """Raises if the arguments of a tool that is `strict` could fail to fit its schema."""
    source = _source(
        marker_tokens, json.dumps(choice.schemas), choice.is_parallel, frozenset(strict)
    )
    try:
        return compile_lark(vocab, source)
    except ValueError as error:
        raise ValueError(f"no grammar can be made of the tools: {error}") from None


def of_pattern(vocab: Tokenizer, marker_tokens: MarkerTokens, pattern: str) -> Grammar:
    lark = PatternLark(marker_tokens)
    return compile_lark(vocab, lark.source(lark.text(pattern)))


@functools.lru_cache(maxsize=16)
def _source(
    marker_tokens: MarkerTokens, schemas: str, is_parallel: bool, strict: frozenset[str]
) -> str:
    """An agent sends the same tools with each request, and so is warned once."""
    source, faults = bounds.on_large_stack(
        lambda: _usable(marker_tokens, json.loads(schemas), is_parallel)
    )
    for name, fault in faults.items():
        if name in strict:
            raise ValueError(f"the tool {name} is strict, but this cannot be enforced: {fault}")
        log.logger.warning("the arguments of the tool %s may not fit its schema: %s", name, fault)
    return source


def _usable(
    marker_tokens: MarkerTokens, schemas: dict[str, Schema], is_parallel: bool
) -> tuple[str, Faults]:
    """A tool of which no grammar can be made takes any object."""

    def checked(own: dict[str, Schema]) -> tuple[str, Faults]:
        source, faults = _written(marker_tokens, own, is_parallel)
        bounds.check_lark(source)
        return source, faults

    with contextlib.suppress(*_FAILURES):
        return checked(schemas)
    unusable = {}
    for name, schema in schemas.items():
        try:
            checked({name: schema})
        except _FAILURES as error:
            unusable[name] = str(error)
    source, faults = checked(schemas | {name: {} for name in unusable})
    return source, faults | unusable


def _written(
    marker_tokens: MarkerTokens, schemas: dict[str, Schema], is_parallel: bool
) -> tuple[str, Faults]:
    lark = PatternLark(marker_tokens)
    calls = marker_tokens.format.calls
    text = functools.partial(lark.text, is_loose=calls.is_loose)
    rules = {}
    faults = {}
    for name, schema in schemas.items():
        arguments = Arguments(lark, calls, schema)
        rules[name] = arguments.rule()
        if arguments.faults:
            faults[name] = "; ".join(dict.fromkeys(arguments.faults))

    def call(patterns: list[str]) -> str:
        ways = [
            f"{either([text(pattern.replace(NAME, name)) for pattern in patterns])} {rule}"
            for name, rule in rules.items()
        ]
        return lark.rule(either(ways))

    # A form of call that begins by ending the turn can only be written from there on.
    firsts = [
        _after_ends(first, marker_tokens).lstrip() for first in (calls.first, *calls.other_firsts)
    ]
    start = call(firsts)
    padding = calls.first.removesuffix(calls.first.lstrip())
    if padding:
        start = f"{lark.text(padding)}? {start}"
    last = marker_tokens.before_the_end(calls.last)
    endings = list(itertools.accumulate(atoms(calls.ending), initial=calls.last))
    endings += calls.other_lasts
    again = calls.again or ""
    if is_parallel and again and marker_tokens.before_the_end(again) == again:
        start += f" {call([again, *calls.other_agains])}*"
        if again.startswith(last):  # a model that starts a new line may still mean to stop
            rest = again.removeprefix(last)
            endings.append(last + rest.removesuffix(rest.lstrip()))
    ending = either([text(marker_tokens.before_the_end(pattern)) for pattern in endings])
    return lark.source(f"{start} {ending}"), faults


def _after_ends(pattern: str, marker_tokens: MarkerTokens) -> str:
    return pattern[max((pattern.rfind(end) + 1 for end in marker_tokens.ends), default=0) :]
