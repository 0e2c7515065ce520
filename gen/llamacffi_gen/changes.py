"""One difference between two versions of the headers."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    FUNCTION_ADDED = "function added"
    FUNCTION_REMOVED = "function removed"
    FUNCTION_DEPRECATED = "function deprecated"
    SIGNATURE_CHANGED = "signature changed"
    SIGNATURE_RESPELT = "signature respelt"
    COMMENT_CHANGED = "comment changed"
    STRUCT_ADDED = "struct added"
    STRUCT_REMOVED = "struct removed"
    STRUCT_RESIZED = "struct resized"
    LAYOUT_CHANGED = "layout changed at the same size"
    FIELD_ADDED = "field added"
    FIELD_REMOVED = "field removed"
    FIELD_DEPRECATED = "field deprecated"
    FIELD_MOVED = "field moved"
    FIELD_RETYPED = "field retyped"
    ENUM_ADDED = "enum added"
    ENUM_REMOVED = "enum removed"
    ENUMERATOR_ADDED = "enumerator added"
    ENUMERATOR_REMOVED = "enumerator removed"
    ENUMERATOR_DEPRECATED = "enumerator deprecated"
    ENUMERATOR_RENUMBERED = "enumerator renumbered"
    SHORT_NAME_REMOVED = "short name removed"
    CONSTANT_ADDED = "constant added"
    CONSTANT_REMOVED = "constant removed"
    CONSTANT_CHANGED = "constant changed"
    TYPEDEF_ADDED = "typedef added"
    TYPEDEF_REMOVED = "typedef removed"
    TYPEDEF_CHANGED = "typedef changed"
    VARIABLE_ADDED = "variable added"
    VARIABLE_REMOVED = "variable removed"
    UNBOUND = "cannot be bound"


ADDITIONS = frozenset(kind for kind in Kind if kind.name.endswith("_ADDED"))
REMOVALS = frozenset(kind for kind in Kind if kind.name.endswith("_REMOVED"))
# After these, calls go wrong with no error. A mere renaming or addition is not among them.
CORRUPTING = frozenset(
    {Kind.STRUCT_RESIZED, Kind.FIELD_MOVED, Kind.FIELD_RETYPED}
    | {Kind.SIGNATURE_CHANGED, Kind.TYPEDEF_CHANGED, Kind.ENUMERATOR_RENUMBERED}
)


@dataclass(frozen=True)
class Change:
    """`breaking` means that a binding made for the old headers is wrong for the new ones."""

    breaking: bool
    kind: Kind
    name: str  # such as "llama_context_params.f16_kv"
    detail: str = ""
    group: str = ""  # what it has in common with others, such as "mtmd.h is gone"

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}" + (f" ({self.detail})" if self.detail else "")
