"""The tree of a grammar. Nodes are equal only to themselves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(eq=False)
class Characters:
    ranges: list[tuple[int, int]]  # of code points, inclusive


@dataclass(eq=False)
class Tokens:
    lark: str  # such as "<[^7,9-12]>"


@dataclass(eq=False)
class Reference:
    name: str


@dataclass(eq=False)
class Sequence:
    items: list["Node"]


@dataclass(eq=False)
class Choice:
    items: list["Node"]


@dataclass(eq=False)
class Repetition:
    item: "Node"
    least: int
    most: int | None


@dataclass(eq=False)
class Lexeme:
    """A regular part that llguidance's lexer matches whole, unless it has been split."""

    content: "Node"
    parts: "Node | None" = None


Node: TypeAlias = Characters | Tokens | Reference | Sequence | Choice | Repetition | Lexeme
Rules: TypeAlias = dict[str, Node]


def walk(node: Node) -> Iterator[Node]:
    """`node` and all within it, but not within the rules that it refers to."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        match node:
            case Sequence(items) | Choice(items):
                pending += items
            case Repetition(item):
                pending.append(item)


def references(node: Node) -> list[str]:
    return [part.name for part in walk(node) if isinstance(part, Reference)]
