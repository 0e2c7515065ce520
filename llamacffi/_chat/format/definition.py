"""A reply format, as plain data. It drives the parser, the grammar and the shaping of history.

A *pattern* is text as the template writes it, with a character of private use for each slot.
"""

import dataclasses
import functools
import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

T = TypeVar("T")

NAME, ID, INDEX, KEY = SLOTS = tuple("\ue000\ue001\ue002\ue003")
MARKERS = "\ud800-\udfff"  # no text has these, so each can stand for a token of a vocabulary

ABOUT_REASONING = re.compile("think|thought|reason|deliberat", re.I)

_TAG = rf"<[^<>\s{''.join(SLOTS)}]+>|\[/?[A-Z][A-Z_ ]+\]|\[\|/?\w+\|\]|◁/?\w+▷"
_ATOM = re.compile(rf"{_TAG}|\w+|.", re.S)
_IS_TAG = re.compile(rf"{_TAG}|[{MARKERS}]").fullmatch


@dataclass(frozen=True)
class Thought:
    open: str = "<think>"
    close: str = "\n</think>"
    bridge: str = "\n\n"  # comes after it, before the content or a call
    is_native: bool = True  # or else the template has none, and only a reply's start is watched
    is_prompted: bool = False  # the prompt opens it, when reasoning is on
    is_anywhere: bool = False  # whether it may open in the midst of content


@dataclass(frozen=True)
class Tagged:
    """Arguments that each have tags of their own. Strings stand between them as they are."""

    key_open: str
    value_opens: tuple[tuple[str, str], ...]  # by JSON type; they differ if the tag names the type
    value_close: str
    nothing: str  # what stands for no arguments
    nests: bool = False  # objects and arrays are written with the same tags
    wraps_cdata: bool = False


@dataclass(frozen=True)
class Calls:
    """Calls are written as `first`, arguments, `again`, arguments, ..., `last`, `ending`."""

    first: str
    again: str | None  # `None` if there can be only one
    last: str
    ending: str = ""  # of the turn
    syntax: Literal["json", "python", "quoted", "tagged"] = "json"
    separators: tuple[str, str] = (", ", ": ")
    quote: str = ""  # the string delimiter of the "quoted" syntax
    tags: Tagged | None = None
    other_firsts: tuple[str, ...] = ()  # what models write and the template does not show
    other_agains: tuple[str, ...] = ()
    other_lasts: tuple[str, ...] = ()
    is_loose: bool = False  # the white space in these patterns is not known for sure
    indents: bool = False  # the arguments

    @property
    def is_object(self) -> bool:
        """Whether a call is one JSON object that holds the name and the arguments."""
        return "{" in self.first


@dataclass(frozen=True)
class ReasoningToggle:
    """The template's variables that turn reasoning on and off, and those for each effort."""

    on: dict[str, Any] = field(default_factory=dict)
    off: dict[str, Any] = field(default_factory=dict)
    efforts: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class TemplateCapabilities:
    """What the template expects of earlier messages."""

    reasoning: str = "reasoning_content"  # a field, or "parts" or "blocks" inside the content
    needs_reasoning: bool = False
    has_developer: bool = False
    lists_tools: bool = False
    schema_form: str | None = None  # how it takes a response's schema, if it does
    result_role: str = "tool"
    prints_calls: bool = False  # in any way at all
    renders_calls: bool = False  # in a way that we can read
    knows_calls: bool = False  # its model has a format, whether or not the template renders it
    arguments_as_text: bool = False
    unescaped: str = ""  # characters that it puts into a quoted argument as they are
    one_call_each: bool = False
    no_content: str | None = ""  # of a message that has only calls
    content_is_apart: bool = False  # it cannot show both text and calls in one message
    content_excludes_thought: bool = False  # beside calls
    # Formatted with `name`, a nine-letter `digest`, and the call's place in its message and in the
    # conversation: `index` and `count`.
    id_form: str | None = None


OWN_CALLS = Calls(
    first=f'<tool_call>\n{{"name": "{NAME}", "arguments": ',
    again=f'}}\n</tool_call>\n<tool_call>\n{{"name": "{NAME}", "arguments": ',
    last="}\n</tool_call>",
)


@dataclass(frozen=True)
class ChatFormat:
    """A reply follows `header`. It has thoughts, content and calls, and then `ending`."""

    header: str = ""
    thought: Thought = Thought(is_native=False)
    content_open: str = ""
    content_close: str = ""  # before a call
    calls: Calls = OWN_CALLS
    ending: str = ""
    other_thoughts: tuple[Thought, ...] = ()  # that the prompt opens at other efforts
    other_content_opens: tuple[str, ...] = ()
    fillers: tuple[str, ...] = ()  # markers that the parser skips
    toggle: ReasoningToggle = field(default_factory=ReasoningToggle, compare=False)
    capabilities: TemplateCapabilities = TemplateCapabilities()

    def respelt(self, respell: Callable[[str], str]) -> "ChatFormat":
        """With `respell` applied to each pattern."""
        return _respelt(self, respell)


def _respelt(value: T, respell: Callable[[str], str]) -> T:
    result: Any = value
    if isinstance(value, str):
        result = respell(value)
    elif isinstance(value, tuple):
        result = tuple(_respelt(item, respell) for item in value)
    elif isinstance(value, ChatFormat | Thought | Calls | Tagged):
        fields = {name: _respelt(item, respell) for name, item in vars(value).items()}
        result = dataclasses.replace(value, **fields)
    return result  # type: ignore[no-any-return]


def atoms(pattern: str) -> list[str]:
    """Its tags, words and other characters."""
    return _ATOM.findall(pattern)


@functools.lru_cache(maxsize=4096)
def words(pattern: str) -> tuple[str, ...]:
    """The atoms that a parser insists on: all but white space."""
    return tuple(atom for atom in atoms(pattern) if not atom.isspace())


def is_tag(atom: str) -> bool:
    return bool(_IS_TAG(atom))


def common_start(*patterns: str) -> str:
    columns = zip(*map(atoms, patterns), strict=False)
    return "".join(column[0] for column in itertools.takewhile(_is_uniform, columns))


def common_end(*patterns: str) -> str:
    columns = zip(*(reversed(atoms(pattern)) for pattern in patterns), strict=False)
    return "".join(reversed([column[0] for column in itertools.takewhile(_is_uniform, columns)]))


def before_slots(pattern: str) -> str:
    return re.split(f"[{''.join(SLOTS)}]", pattern)[0]


def _is_uniform(column: tuple[str, ...]) -> bool:
    return len(set(column)) == 1
