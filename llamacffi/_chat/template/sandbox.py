"""Jinja's sandbox, with a budget: a template is a program, and comes with a downloaded file."""

import contextlib
import contextvars
import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

import jinja2.sandbox
import jinja2.visitor
from jinja2 import nodes

from llamacffi._utils import limits
from llamacffi._utils.errors import ModelError

_STEPS = 100_000
_CHARACTERS = 30_000_000  # and more for a larger conversation
_LARGEST_NUMBER = 4096  # bits
_WIDE_FIELD = re.compile(r"[%:][^%{}a-zA-Z]{0,3}(\d{7}|\*)")
_PADDING = {"center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice", "tojson"}


class OverrunError(ModelError):
    """Other messages would fare no better, so nothing tries them."""


class _Budget:
    def __init__(self, steps: float, characters: float) -> None:
        self.steps = steps
        self.characters = characters

    def spend(self, characters: int = 0) -> None:
        self.steps -= 1
        self.characters -= characters
        if self.steps < 0 or self.characters < 0:
            excess = "does not end" if self.steps < 0 else "makes too much text"
            raise OverrunError(f"the chat template {excess}, for the size of these messages")


# The default is for the constants that Jinja folds as it compiles, which are then left to the run.
_budget = contextvars.ContextVar("budget", default=_Budget(0, 0))  # noqa: B039


@contextlib.contextmanager
def budget_for(variables: Mapping[str, Any]) -> Iterator[None]:
    """Some templates look through all messages for each, or add each to one growing string."""
    values = list(limits.walk("the template's input", variables))
    size = sum(len(value) for value in values if isinstance(value, str)) + 100 * len(values)
    count = len(variables.get("messages") or ()) + len(variables.get("tools") or ())
    steps = _STEPS + 200 * len(values) + 4 * count**2
    token = _budget.set(_Budget(steps, _CHARACTERS + size * (100 + 10 * count)))
    try:
        yield
    finally:
        _budget.reset(token)


class Sandbox(jinja2.sandbox.ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["+", "*", "**", "%"])

    def __init__(self, filters: Mapping[str, Callable[..., Any]], **options: Any) -> None:
        super().__init__(**options)
        del self.globals["lipsum"]
        self.filters = {name: _metered(name, f) for name, f in {**self.filters, **filters}.items()}
        self.filters |= {"_each": _each, "_joined": _joined}

    def metered(self, source: str) -> jinja2.Template:
        tree = _Meters().visit(self.parse(source))
        return self.from_string(tree.set_environment(self))

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Some templates build lists. All that they are given is a copy."""
        is_building = type(obj) is list and attr in ("append", "pop")
        return is_building or super().is_safe_attribute(obj, attr, value)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        wrapped = super().wrap_str_format(value)
        if wrapped:
            _budget.get().spend(_growth("format", value.__self__, []))
        return wrapped

    def call(self, context: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        owner = getattr(function, "__self__", None)
        growth = 0
        if isinstance(owner, str):
            growth = len(owner) + _growth(
                function.__name__, owner, [*arguments, *keywords.values()]
            )
        _budget.get().spend(growth)
        return super().call(context, function, *arguments, **keywords)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        size = _length(left) + _length(right)
        if isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length() * right if operator == "**" else left.bit_length()
            if abs(left) > 1 and max(bits, right.bit_length()) > _LARGEST_NUMBER:
                raise OverrunError("the chat template makes too large a number")
        elif operator == "*":
            size *= max([count for count in (left, right) if isinstance(count, int)] + [0])
        elif operator == "%":
            size += _growth("format", left, [])
        _budget.get().spend(size)
        return super().call_binop(context, operator, left, right)

    @staticmethod
    def concat(texts: Iterable[str]) -> str:
        """Jinja joins the output with this, and that of each macro."""
        texts = list(texts)
        _budget.get().spend(sum(map(len, texts)))
        return "".join(texts)


class _Meters(jinja2.visitor.NodeTransformer):
    """Jinja has no hook for a loop or for `~`."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = nodes.Filter(node.iter, "_each", [], [], None, None, lineno=node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        parts = nodes.List(node.nodes, lineno=node.lineno)
        return nodes.Filter(parts, "_joined", [], [], None, None, lineno=node.lineno)


def _each(items: Iterable[Any]) -> Iterator[Any]:
    spend = _budget.get().spend
    for item in items:
        spend()
        yield item


def _joined(parts: list[Any]) -> str:
    return Sandbox.concat(map(str, parts))


def _metered(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    n_passed = hasattr(function, "jinja_pass_arg")  # what Jinja puts before the value

    @functools.wraps(function)
    def metered(*arguments: Any, **keywords: Any) -> Any:
        value, *rest = arguments[n_passed:]
        budget = _budget.get()
        budget.spend(_growth(name, value, [*rest, *keywords.values()]))
        result = function(*arguments, **keywords)
        budget.spend(0 if result is value else _length(result))
        return result

    return metered


def _growth(name: str, subject: Any, arguments: list[Any]) -> int:
    """A bound on what one call adds, for the few that can fill the memory by themselves."""
    if name in _PADDING:
        width = max([a if isinstance(a, int) else _length(a) for a in arguments] + [0])
        return width * (1 + (subject.count("\n") if isinstance(subject, str) else 0))
    match name, subject, arguments:
        case "replace", str(), [str(old), str(new), *_]:
            return subject.count(old) * len(new)
        case "join", _, [other, *_]:
            return math.prod(
                len(part) if isinstance(part, Sized) else 1 for part in (subject, other)
            )
        case "format", str(), _ if _WIDE_FIELD.search(subject):
            return 1 << 62
    return 0


def _length(value: object) -> int:
    """In bytes, roughly."""
    if isinstance(value, str):
        return len(value)
    return 8 * len(value) if isinstance(value, list | tuple) else 0
