"""Refuses the constraints that would overflow llguidance's stack, or take it minutes."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from llamacffi._native.worker import in_thread
from llamacffi._utils import limits

T = TypeVar("T", bound=Hashable)
R = TypeVar("R")

_STACK = 128 << 20  # ample for the chains that are let through
_REPETITION = re.compile(r"[?*]|\{[\d,]|\|\)|\(\|")
_LARK_RULE = re.compile(r"^[ \t]*[?!]?([\w-]+)[^:\n\"/|]*:", re.MULTILINE)
_LARK_LITERAL = re.compile(r'"(?:\\.|[^"\\\n])*"|/(?:\\.|[^/\\\n])+/|//.*|#.*')
_COUNT = re.compile(r"(?:\{|~)\s*(\d+)")


def on_large_stack(function: Callable[[], R]) -> R:
    """Run a function that has llguidance compile something."""
    import llguidance  # noqa: F401  # here, since under gevent an import can hang our own threads

    return in_thread(function, stack_size=_STACK)


def check_regex(name: str, pattern: str) -> None:
    """Memory grows with the square of the parts that may be empty."""
    limits.check(name, len(pattern), limits.CONSTRAINT, "characters")
    limits.check(name, len(_REPETITION.findall(pattern)), limits.REPETITIONS, "repetitions")


def check_lark(text: str) -> None:
    _, *parts = _LARK_RULE.split(text)
    bodies = {}
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        if body.lstrip().startswith("%json"):
            bodies[name] = ""
        else:
            count = len(_REPETITION.findall(body))
            limits.check("a rule", count, limits.REPETITIONS, "repetitions")
            bodies[name] = _LARK_LITERAL.sub('"', body)
    calls = {
        name: set(re.findall(r"[\w-]+", body)) & bodies.keys() for name, body in bodies.items()
    }
    shortest: dict[str, int] = {}
    for name in _callees_first("rules", calls, calls.__getitem__):
        shortest[name] = _shortest(bodies[name], shortest)
        if shortest[name] > limits.FORCED:
            raise ValueError(f"a rule matches no text of under {limits.FORCED:,} characters")


def check_schema(schema: Any, target: Callable[[str], object]) -> None:
    """`target` follows a reference."""
    parts = {id(part): part for part in limits.walk("json_schema", schema) if type(part) is dict}
    for part in parts.values():
        listed = part.get("properties")
        if isinstance(listed, dict):
            limits.check("an object", len(listed), limits.PROPERTIES, "properties")
        others = part.get("patternProperties")
        for pattern in (part.get("pattern"), *(others if isinstance(others, dict) else ())):
            if isinstance(pattern, str):
                check_regex("a pattern", pattern)

    def inner(key: int) -> list[int]:
        values = [v for k, v in parts[key].items() if k not in ("$defs", "definitions")]
        reference = parts[key].get("$ref")
        if isinstance(reference, str):
            values.append(target(reference))
        items = (item for v in values for item in (v if isinstance(v, list) else [v]))
        return [id(item) for item in items if id(item) in parts]

    for _ in _callees_first("references and subschemas", list(parts)[:1], inner):
        pass


def check_chains(calls: Mapping[str, Iterable[str]]) -> None:
    for _ in _callees_first("rules", calls, calls.__getitem__):
        pass


def _callees_first(
    kind: str, roots: Iterable[T], callees: Callable[[T], Iterable[T]]
) -> Iterator[T]:
    """Raises for too long a chain, along which llguidance recurses."""
    depths: dict[T, int] = {}
    pending = [(root, False) for root in roots]
    while pending:
        node, is_expanded = pending.pop()
        if is_expanded:
            depths[node] = 1 + max((depths[called] for called in callees(node)), default=0)
            if depths[node] > limits.CHAIN:
                raise ValueError(f"its {kind} lead more than {limits.CHAIN:,} deep")
            yield node
        elif node not in depths:
            depths[node] = 0  # which a recursive call finds
            pending += [(node, True), *((called, False) for called in callees(node))]


def _shortest(body: str, known: Mapping[str, int]) -> int:
    """At most the length of its shortest text. llguidance writes out all that a grammar forces."""
    ways: list[list[int]] = [[0]]  # the alternatives at each level of brackets
    last = 0
    for part in re.findall(r'(?:\{|~)\s*\d+[^}\s]*|<[^>]*>|[\w-]+|["()\[\]|?*]', body):
        if part in "([":
            ways.append([last := 0])
        elif part == "|":
            ways[-1].append(last := 0)
        elif part in "?*" or (count := _COUNT.match(part)):
            ways[-1][-1] += last * ((0 if part in "?*" else int(count[1][:18])) - 1)  # type: ignore[index]
            last = 0
        else:
            if part in ")]" and len(ways) > 1:
                shortest_way = min(ways.pop())
                last = shortest_way if part == ")" else 0
            else:
                last = 1 if part == '"' else known.get(part, 0)
            ways[-1][-1] += last
    return min(ways[0])
