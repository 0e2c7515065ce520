"""Recognises what compilers accept around a declaration and pycparser does not."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from llamacffi_gen.tokens import DOUBT, group_end

# These change neither a layout nor how a function is called. Any other might.
_HARMLESS = frozenset(
    """
    access alloc_align alloc_size always_inline availability cdecl cold const counted_by deprecated
    dllexport dllimport enum_extensibility error flag_enum format format_arg hot leaf malloc
    may_alias maybe_unused noalias nodiscard noinline nonnull nonstring noreturn nothrow pure
    restrict returns_nonnull sentinel unused used visibility warn_unused_result warning weak
    """.split()  # noqa: SIM905
)
_IGNORED_WORDS = frozenset(
    ("_Noreturn", "__cdecl", "__extension__", "__restrict", "__restrict__", "restrict")
)
_LISTS = {"__attribute__": 2, "__attribute": 2, "__declspec": 1}  # with their depth in brackets
_ASSERTIONS = ("static_assert", "_Static_assert")
_UNSUPPORTED = ("_Alignas", "alignas", "__asm__", "__asm", "asm")


class Decoration(NamedTuple):
    """The words from `start` to `end`, which the parser must not see."""

    start: int
    end: int
    deprecation: str | None = None
    fault: str | None = None  # why the declaration cannot be bound


def decorations(words: Sequence[str]) -> Iterator[Decoration]:
    index = 0
    while index < len(words):
        found = _at(words, index)
        if found:
            yield found
        index = found.end if found else index + 1


def essence(words: Sequence[str]) -> tuple[str, ...]:
    """`words` without those that make no difference to a binding."""
    harmless = (range(d.start, d.end) for d in decorations(words) if not d.fault)
    dropped = {index for span in harmless for index in span}
    kept = (word for index, word in enumerate(words) if index not in dropped)
    return tuple(word for word in kept if word not in ("extern", '"C"'))


def _at(words: Sequence[str], start: int) -> Decoration | None:
    word = words[start]
    following = words[start + 1] if start + 1 < len(words) else ""
    if word in _IGNORED_WORDS:
        return Decoration(start, start + 1)
    if word == following == "[":
        end = group_end(words, start)
        return _judge(start, end, words[start + 2 : end - 2])
    if following != "(" or word not in (*_LISTS, *_ASSERTIONS, *_UNSUPPORTED, DOUBT):
        return None
    end = group_end(words, start + 1)
    if word in _LISTS:
        return _judge(start, end, words[start + 1 + _LISTS[word] : end - _LISTS[word]])
    if word in _ASSERTIONS:
        return Decoration(start, end + (list(words[end : end + 1]) == [";"]))
    fault = _text(words[start:end]) if word == DOUBT else f"cffi cannot express {word}"
    return Decoration(start, end, fault=fault)


def _judge(start: int, end: int, attributes: Sequence[str]) -> Decoration:
    deprecation = None
    index = 0
    while index < len(attributes):
        name = attributes[index].strip("_")
        after = index + 1
        if list(attributes[after : after + 1]) == ["("]:
            after = group_end(attributes, after)
        if name == "deprecated":
            deprecation = _text(attributes[index:after])
        if name.isidentifier() and name not in _HARMLESS | {"gnu", "clang"}:
            return Decoration(start, end, fault=f"the attribute {name} may change its ABI")
        index = after
    return Decoration(start, end, deprecation)


def _text(words: Sequence[str]) -> str:
    """The string literals among `words`, joined."""
    joined = "".join(word[1:-1] for word in words if word.startswith('"'))
    return re.sub(r'\\(["\\])', r"\1", joined)
