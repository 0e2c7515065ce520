"""The grammar of all the calls in a reply, from their first marker to the end."""

import itertools
from collections.abc import Callable, Mapping

from llamacffi._chat.dialect import Dialect
from llamacffi._chat.format.model import NAME, atoms
from llamacffi._chat.tool_grammar.arguments import Arguments
from llamacffi._chat.tool_grammar.lark import Lark, either
from llamacffi._chat.tools import Choice
from llamacffi._grammar.json_schema.options import Schema
from llamacffi._grammar.matcher import Grammar, compile_constraint
from llamacffi._loader import log
from llamacffi._native.tokenizer import Tokenizer


def compiled(vocab: Tokenizer, dialect: Dialect, choice: Choice) -> Grammar:
    def build(schemas: Mapping[str, Schema], warn: Callable[[str, str], None]) -> Grammar:
        grammar = compile_constraint(vocab, None, None, source(dialect, choice, schemas, warn))
        assert grammar
        return grammar

    try:
        return build(choice.schemas, _warn)
    except (ValueError, TypeError) as error:  # a schema that is malformed, or too large
        usable = dict(choice.schemas)
        for name, schema in choice.schemas.items():
            try:
                build({name: schema}, lambda *_: None)
            except (ValueError, TypeError):
                _warn(name, str(error).partition("\n")[0])
                usable[name] = {"type": "object"}
        return build(usable, lambda *_: None)


def _warn(name: str, fault: str) -> None:
    log.logger.warning("the arguments of the tool %s may not fit its schema: %s", name, fault)


def source(
    dialect: Dialect,
    choice: Choice,
    schemas: Mapping[str, Schema],
    warn: Callable[[str, str], None],
) -> str:
    lark, calls, rules = Lark(dialect), dialect.format.calls, {}
    for name, schema in schemas.items():
        rules[name] = (arguments := Arguments(lark, calls, schema)).rule()
        if arguments.faults:
            warn(name, "; ".join(dict.fromkeys(arguments.faults)))

    def call(patterns: list[str]) -> str:
        ways = [
            f"{either([lark.text(pattern.replace(NAME, name)) for pattern in patterns])} {rule}"
            for name, rule in rules.items()
        ]
        return lark.rule(either(ways))

    # A form of call that begins by ending the turn can only be written from there on.
    firsts = [_after_ends(first, dialect).lstrip() for first in (calls.first, *calls.other_firsts)]
    padding = calls.first.removesuffix(calls.first.lstrip())
    start = f"{lark.text(padding)}? " * bool(padding) + call(firsts)
    last = dialect.before_the_end(calls.last)
    endings = list(itertools.accumulate(atoms(calls.ending), initial=calls.last))
    again = calls.again or ""
    if choice.is_parallel and again and dialect.before_the_end(again) == again:
        start += f" {call([again])}*"
        if again.startswith(last):  # a model that starts a new line may still mean to stop
            rest = again.removeprefix(last)
            endings.append(last + rest.removesuffix(rest.lstrip()))
    return lark.source(f"{start} {either([lark.text(dialect.before_the_end(e)) for e in endings])}")


def _after_ends(pattern: str, dialect: Dialect) -> str:
    return pattern[max((pattern.rfind(end) + 1 for end in dialect.ends), default=0) :]
