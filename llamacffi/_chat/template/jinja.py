"""Renders Hugging Face chat templates in a sandbox."""

import functools
import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import jinja2
import jinja2.ext

from llamacffi._chat.template.sandbox import OverrunError, Sandbox, budget_for
from llamacffi._chat.template.syntax import Facts, facts_of
from llamacffi._utils import checks, limits
from llamacffi._utils.errors import ModelError
from llamacffi._utils.locks import cached_property

_PROBE = "a probe of the template"


class Template:
    def __init__(self, source: str) -> None:
        self.source = source
        limits.check("the chat template", len(source), limits.TEMPLATE, "characters")
        try:
            self._template = _environment().metered(source)
        except jinja2.TemplateSyntaxError as error:
            raise ModelError(
                f"the chat template is invalid at line {error.lineno}: {error}"
            ) from None
        except (SyntaxError, RecursionError, MemoryError, ValueError) as error:  # from Python
            reason = getattr(error, "msg", error) or "it is nested too deeply"
            raise ModelError(f"the chat template is invalid: {reason}") from None

    def render(self, variables: Mapping[str, Any]) -> str:
        try:
            with budget_for(variables):
                return self._template.render(variables)
        except OverrunError:
            raise
        except _RefusalError as error:
            raise ValueError(f"the chat template refuses these messages: {error}") from None
        except Exception as error:  # a template is a program, and can fail in any way
            raise ModelError(f"the chat template failed: {error}") from error

    def render_chat(self, messages: list[dict[str, Any]], variables: Mapping[str, Any]) -> str:
        if self._wants_parts:
            messages = [_in_parts(message) for message in messages]
        return self.render({**variables, "messages": messages})

    def names(self, word: str) -> bool:
        """Whether it has `word` as a string, and so treats it in some way of its own."""
        return f'"{word}"' in self.source or f"'{word}'" in self.source

    def compared_with(self, variable: str) -> list[str]:
        """The strings that it compares a variable with."""
        return self._facts.comparisons.get(variable, [])

    @property
    def inputs(self) -> set[str]:
        """The variables that it may be given."""
        return self._facts.inputs

    @property
    def fields(self) -> set[str]:
        """The names that it looks up in a message."""
        return self._facts.fields

    @property
    def cuts(self) -> set[str]:
        """The strings at which it cuts or replaces text. One that is not known is empty."""
        return self._facts.cuts

    @cached_property
    def _facts(self) -> Facts:
        return facts_of(_environment().parse(self.source))

    @cached_property
    def _wants_parts(self) -> bool:
        """Whether it shows content only when that is a list of parts, as multimodal ones do."""

        def shows(content: object) -> bool:
            messages = [{"role": "user", "content": content}]
            try:
                return _PROBE in self.render(
                    {"messages": messages, "bos_token": "", "eos_token": ""}
                )
            except OverrunError:
                raise
            except (ValueError, ModelError):
                return False

        return not shows(_PROBE) and shows([{"type": "text", "text": _PROBE}])


compiled = functools.lru_cache(maxsize=16)(Template)


def of_source(source: str) -> Template:
    """A template that the user gave."""
    if not any(tag in checks.text("template", source) for tag in ("{{", "{%")):
        raise ValueError("template must be Jinja source, not a name or a path")
    return compiled(source)


class _RefusalError(Exception):
    """The template called `raise_exception`."""


class _GenerationTag(jinja2.ext.Extension):
    """`{% generation %}` marks the assistant's text for training, and renders as its body."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: jinja2.parser.Parser) -> list[jinja2.nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _in_parts(message: dict[str, Any]) -> dict[str, Any]:
    content = message.get("content")
    if isinstance(content, str):
        return message | {"content": [{"type": "text", "text": content}]}
    return message


def _refuse(message: str) -> NoReturn:
    raise _RefusalError(message)


def _to_json(value: object, ensure_ascii: bool = False, **options: Any) -> str:
    """Jinja's own filter escapes HTML and sorts keys, which the models were not trained on."""
    if isinstance(value, Iterator):  # from `map` or `select`
        value = list(value)
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


@functools.cache
def _environment() -> Sandbox:
    environment = Sandbox(
        {"tojson": _to_json},
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=[jinja2.ext.loopcontrols, _GenerationTag],
    )
    environment.globals.update(raise_exception=_refuse, strftime_now=time.strftime)
    return environment
