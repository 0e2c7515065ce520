"""Past a limit comes a clear error in little memory, and well below it things work."""

import functools
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from llamacffi._chat.media import images
from llamacffi._utils import limits
from tests.limits import capped
from tests.support import ROOT, cli, needs_fork

HELLO = [{"role": "user", "content": "a"}]


def nested(depth, wrap, core=None):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), core or {"type": "null"})


def holding(inner):
    return {"type": "object", "properties": {"a": inner}, "required": ["a"]}


def references(count, wrap=dict):
    steps = {f"d{n}": wrap({"$ref": f"#/$defs/d{n + 1}"}) for n in range(count)}
    return {"$defs": steps | {f"d{count}": {"type": "null"}}, "$ref": "#/$defs/d0"}


def rules(count, body, joiner=":", start="start"):
    lines = [f"r{n} {joiner} {body.format(f'r{n + 1}')}" for n in range(count)]
    return "\n".join([f"{start} {joiner} r0", *lines, f'r{count} {joiner} "a"'])


def tool(schema, name="f"):
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def calling(arguments):
    call = {"id": "a", "function": {"name": "f", "arguments": arguments}}
    return [*HELLO, {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": "a"}]


def turns(count):
    return [{"role": ("user", "assistant")[n % 2], "content": "ab"} for n in range(2 * count + 1)]


def png(width, height):
    Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def generating(option):
    return lambda context, value: context.generate("a", max_tokens=2, **{option: value}).result()


def chatting(context, messages, **options):
    return context.chat(messages, max_tokens=1, **options).result()


def rendering(option):
    return lambda context, value: context.model.chat_tokens(HELLO, **{option: value})


def decoding(_, image):
    return images.loader({"type": "image", "image": image})()


def text():
    return "ab cd " * 8_000_000


def loop(body, count=40):
    start = "{% set n = namespace(s='ab') %}"
    return lambda: start + f"{{% for _ in range({count}) %}}{body}{{% endfor %}}"


schema, regex, grammar = map(generating, ("json_schema", "regex", "grammar"))
template, tools = rendering("template"), rendering("tools")
FULL, TOO_MUCH = "ContextFullError.*48,000,00. characters", "OverrunError.*too much text"
PAST = {
    "prompt": (text, lambda context, text: context.generate(text), FULL),
    "scored text": (text, lambda context, text: context.score(text), FULL),
    "choice": (text, lambda context, text: context.score_choices("a", [text]), FULL),
    "embedded text": (text, lambda context, text: context.model.embed(text, pooling="mean"), FULL),
    "message": (lambda: [{"role": "user", "content": text()}], chatting, FULL),
    "last turn": (
        lambda: [*turns(2)[:-1], {"role": "user", "content": text()}],
        functools.partial(chatting, trim=True),
        FULL,
    ),
    "references": (lambda: references(3000), schema, "ValueError.*1,000 deep"),
    "references in objects": (lambda: references(900, holding), schema, "ValueError.*1,000 deep"),
    "references in a tool": (lambda: [tool(references(3000))], tools, "ValueError.*1,000 deep"),
    "schema depth": (lambda: nested(5000, holding), schema, "ValueError.*120 levels"),
    "schema that doubles": (
        lambda: nested(50, lambda inner: {"anyOf": [inner, inner]}),
        schema,
        "ValueError.*2,000,000 keys and values",
    ),
    "schema size": (lambda: {"const": "a" * 10**7}, schema, "ValueError.*limit is 1,000,000"),
    "properties": (
        lambda: {"properties": {f"p{n}": {} for n in range(10_000)}},
        schema,
        "ValueError.*limit is 2,000",
    ),
    "pattern": (lambda: {"pattern": "a?" * 20_000}, schema, "ValueError.*repetitions"),
    "regex": (lambda: "a?" * 20_000, regex, "ValueError.*20,000 repetitions"),
    "regex size": (lambda: "a" * 10**7, regex, "ValueError.*limit is 1,000,000"),
    "grammar size": (lambda: "#" * 10**7, grammar, "ValueError.*limit is 1,000,000"),
    "Lark chain": (lambda: rules(10_000, "{}"), grammar, "ValueError.*1,000 deep"),
    "Lark that doubles": (lambda: rules(40, "{0} {0}"), grammar, "ValueError.*no text of under"),
    "Lark count": (lambda: 'start: r{100000000}\nr: "a" r?', grammar, "ValueError.*no text of"),
    "GBNF chain": (lambda: rules(5000, "{}", "::=", "root"), grammar, "ValueError.*1,000 deep"),
    "GBNF options": (lambda: "root ::= " + '"a"?' * 5000, grammar, "ValueError.*repetitions"),
    "stops": (lambda: ["a"] * 10**6, generating("stop"), "ValueError.*limit is 1,000"),
    "stop": (lambda: "a" * 10**7, generating("stop"), "ValueError.*limit is 1,000"),
    "tools": (lambda: [tool({})] * 10**5, tools, "ValueError.*limit is 2,000"),
    "tool depth": (lambda: [tool(nested(5000, holding))], tools, "ValueError.*120 levels"),
    "messages": (lambda: HELLO * 10**6, chatting, "ValueError.*limit is 100,000"),
    "arguments": (lambda: calling(nested(5000, holding)), chatting, "ValueError.*120 levels"),
    "arguments as text": (lambda: calling("[" * 10**6), chatting, "ValueError.*120 levels"),
    "variables": (lambda: nested(5000, holding), rendering("template_vars"), "ValueError.*120"),
    "image": (lambda: png(13_000, 13_000), decoding, "ValueError.*169,000,000 pixels"),
    "image array": (
        lambda: np.broadcast_to(np.uint8(0), (10**5, 10**5, 3)),
        decoding,
        "ValueError.*pixels",
    ),
    "template size": (lambda: "{{ 1 }}" * 10**6, template, "ValueError.*limit is 250,000"),
    "template power": (lambda: "{{ 9**(9**9) }}", template, "OverrunError.*too large a number"),
    "template break": (lambda: "{% break %}", template, "ModelError.*invalid.*outside loop"),
    "template depth": (lambda: "{{" + "(" * 9000 + "}}", template, "ModelError.*invalid"),
    "template product": (lambda: "{{ 'a' * 10**10 }}", template, TOO_MUCH),
    "template padding": (lambda: "{{ 'a' | center(10000000000) }}", template, TOO_MUCH),
    "template method": (lambda: "{{ 'a'.ljust(10**10) }}", template, TOO_MUCH),
    "template field": (lambda: "{{ '%9999999999d' % 1 }}", template, TOO_MUCH),
    "template doubling": (loop("{% set n.s = n.s ~ n.s %}"), template, TOO_MUCH),
    "template adding": (loop("{% set n.s = n.s + n.s %}"), template, TOO_MUCH),
    "template replacing": (
        loop("{% set n.s = n.s | replace('a', n.s) ~ 'a' %}"),
        template,
        TOO_MUCH,
    ),
    "template output": (loop("a" * 10**5, 10**4), template, TOO_MUCH),
    "template loops": (
        loop("{% for _ in range(99999) %}{% endfor %}", 99999),
        template,
        "OverrunError.*does not end",
    ),
    "template recursion": (
        lambda: "{% macro f(n) %}{{ n and f(n - 1) ~ f(n - 1) }}{% endmacro %}{{ f(50) }}",
        template,
        "OverrunError.*does not end",
    ),
}
WITHIN = {
    "truncated text": (text, lambda c, text: c.model.embed(text, pooling="mean", truncate=True)),
    "emoji": (lambda: "\U0001f600" * 250_000, lambda c, text: c.model.vocab.tokenize(text)),
    "references": (lambda: references(990), schema),
    "references in objects": (lambda: references(330, holding), schema),
    "schema depth": (lambda: nested(59, holding), schema),
    "enum": (lambda: {"enum": [f"name {n}" for n in range(20_000)]}, schema),
    "regex": (lambda: "a?b" * 3900, regex),
    "Lark chain": (lambda: rules(990, '"a" {}'), grammar),
    "Lark terminals": (
        lambda: rules(990, '"a" {}').replace("\nr", "\nR").replace(" r", " R"),
        grammar,
    ),
    "stops": (lambda: [f"{n}" * 9 for n in range(1000)], generating("stop")),
    "tools": (lambda: [tool(holding({}), f"f{n}") for n in range(2000)], tools),
    "trimmed turns": (lambda: turns(10_000), functools.partial(chatting, trim=True)),
    "turns": (lambda: turns(5000), lambda context, turns: context.model.chat_tokens(turns)),
}


@needs_fork
@pytest.mark.slow
def test_past_a_limit(tiny_path):
    found = capped.outcomes(__name__, "PAST", tiny_path)
    wrong = {
        name: found[name]
        for name, (*_, cause) in PAST.items()
        if not re.match(cause, found[name][0]) or found[name][1] > 200
    }
    assert wrong == {}


@needs_fork
@pytest.mark.slow
def test_within_the_limits(tiny_path):
    found = capped.outcomes(__name__, "WITHIN", tiny_path)
    assert {name: found[name][0] for name in WITHIN} == dict.fromkeys(WITHIN, "works")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (lambda: "a" * 30_000_000, "line 2: longer than 20,000,000 characters"),
        (lambda: "[" * 100_000, "line 2 is nested more than 120 levels"),
    ],
)
def test_a_line_of_input(line, cause, tiny_path):
    lines = f"{json.dumps({'text': 'a'})}\n{line()}"
    result = cli("run", tiny_path, "-n", 1, input=lines)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    assert cause in result.stderr


# Each limit's row in the manual, and what the number counts there.
STATED = {
    "TEXT": ("A text to tokenize", "characters"),
    "UNBROKEN_RUN": ("A text to tokenize", "bytes"),
    "LINE": ("A line of the command line's input", "characters"),
    "DEPTH": ("JSON-like data", "levels"),
    "VALUES": ("JSON-like data", "keys and values"),
    "CONSTRAINT": ("A schema, a tool, a grammar or a regex", "characters"),
    "PROPERTIES": ("The properties of one object", "of them"),
    "CHAIN": ("A chain of references", "links"),
    "REPETITIONS": ("Repetitions and optional parts", "of them"),
    "FORCED": ("The shortest text of a grammar's rule", "characters"),
    "STOPS": ("`stop`", "items"),
    "STOP": ("`stop`", "characters"),
    "TOOLS": ("`tools`, `messages`", "tools"),
    "MESSAGES": ("`tools`, `messages`", "messages"),
    "PIXELS": ("An image", "pixels"),
    "AUDIO": ("A recording", "seconds"),
    "AUDIO_FILE": ("A recording", "bytes"),
    "TEMPLATE": ("A chat template", "characters"),
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_states_each_limit(name):
    subject, unit = STATED[name]
    lines = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    (row,) = [line for line in lines if line.startswith(f"| {subject}")]
    assert f" {getattr(limits, name):,} {unit}" in row
