"""Follows `#if`, and keeps account of what would differ under macros that we cannot know.

The library may have been compiled with any of `_WIN32`, `__cplusplus`, `GGML_USE_CUDA` and the
like. A condition on such a macro is *open*. Its text is taken as if the macro were undefined, and
the branches that this hides are kept as evidence.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from llamacffi_gen.attributes import essence

# Only other toolchains define these: Emscripten, nvcc for device code, and llamafile's.
_NEVER_DEFINED = frozenset(("__EMSCRIPTEN__", "__CUDACC__", "GGML_MULTIPLATFORM", "defined"))


@dataclass
class _Group:
    """From an `#if` to its `#endif`."""

    place: str
    unknown: list[str] = field(default_factory=list)
    is_taken: bool = False  # this branch
    is_possible: bool = False  # another compiler might take this branch
    has_taken: bool = False
    is_settled: bool = False  # no compiler can take a later branch


class Conditions:
    def __init__(self, body_of: Callable[[str], list[str] | None]) -> None:
        """`body_of` gives the words of a macro, if it is defined."""
        self.hidden: dict[str, str] = {}  # each word in a hidden branch -> its unknown macros
        self._body_of = body_of
        self._groups: list[_Group] = []
        self._meanings: dict[str, set[tuple[str, ...]]] = {}
        self._depends: dict[str, str] = {}  # a macro -> the unknown ones that decide it

    @property
    def is_taken(self) -> bool:
        return all(group.is_taken for group in self._groups)

    @property
    def is_possible(self) -> bool:
        return all(group.is_possible for group in self._groups)

    @property
    def unknown(self) -> str:
        """The macros that the current line depends on."""
        return ", ".join(dict.fromkeys(name for group in self._groups for name in group.unknown))

    @property
    def places(self) -> list[str]:
        """Where each unfinished `#if` is."""
        return [group.place for group in self._groups]

    def begin(self, place: str) -> None:
        self._groups.append(_Group(place, is_settled=not self.is_possible))

    def branch(self, names: Iterable[str], holds: Callable[[], bool]) -> None:
        """Enter the next branch, whose condition mentions `names`."""
        group = self._groups[-1]
        if group.is_settled:
            group.is_taken = group.is_possible = False
            return
        unknown = self._unknown_among(names, set())
        is_true = holds()
        group.unknown += unknown
        group.is_possible = is_true or bool(unknown)
        group.is_taken = is_true and not group.has_taken
        group.has_taken |= is_true
        group.is_settled = is_true and not unknown

    def end(self) -> None:
        self._groups.pop()

    def note_macro(self, name: str, words: list[str] | None) -> None:
        """Record a `#define` that some compiler may see, or with `None` an `#undef`."""
        meanings = self._meanings.setdefault(name, set())
        if self.unknown:
            self._depends[name] = self.unknown
        elif words is None:
            meanings.clear()
            self._depends.pop(name, None)
        if words is not None:
            meanings.add(essence(words))

    def deciders(self, name: str) -> str | None:
        """The unknown macros that give the macro `name` different meanings, if any do."""
        return self._depends.get(name) if len(self._meanings.get(name, ())) > 1 else None

    def _unknown_among(self, names: Iterable[str], seen: set[str]) -> list[str]:
        unknown = []
        for name in names:
            if name.isidentifier() and name not in seen and name not in _NEVER_DEFINED:
                seen.add(name)
                body = self._body_of(name)
                if body is None or name in self._depends:
                    unknown.append(self._depends.get(name, name))
                else:
                    unknown += self._unknown_among(body, seen)
        return unknown
