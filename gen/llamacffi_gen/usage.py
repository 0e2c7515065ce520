"""Finds where Python code uses a C API by name, without running it.

C's global names are evidence by themselves. A field's name, such as `size`, needs more: a mention
of its struct nearby, its siblings beside it, or that nothing else has that name.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from llamacffi_gen import model as m
from llamacffi_gen.emit.python import defaults_functions, short_names
from llamacffi_gen.spell import spell

_TYPE_TAIL = re.compile(r"[ *]*(?:\[\w*])*")
# The calls of llamacffi's own that pass their keywords on to a struct.
_PASSING_ON = {
    "Model": {"llama_model_params"},
    "context": {"llama_context_params"},
    "estimate_memory": {"llama_model_params", "llama_context_params"},
    "quantize": {"llama_model_quantize_params"},
}


class Use(NamedTuple):
    name: str  # a global name, `struct.field`, or `enum:short_name`
    line: int
    is_guarded: bool = False  # the code first asks whether it is there
    keywords: frozenset[str] = frozenset()  # where a function is given its parameters by name


class Scanner:
    def __init__(self, api: m.Api, trees: Mapping[Path, ast.Module]) -> None:
        self._api = api
        self._fields = {
            m.bare(name): {field.name.rpartition(".")[2]: field for field in record.members()}
            for name, record in api.records.items()
        }
        self._owners: dict[str, set[str]] = defaultdict(set)
        for struct, fields in self._fields.items():
            for name in fields:
                self._owners[name].add(struct)
        self._globals = api.names
        self._defaults = defaults_functions(api)
        self._in_program = set[str]().union(*_PASSING_ON.values())
        for tree in trees.values():
            self._in_program |= self._structs(tree, {})
        self._users_own = {name for tree in trees.values() for name in _defined(tree)}

    def uses(self, tree: ast.Module) -> Iterator[Use]:
        aliases = dict(_aliases(tree))
        strings = {text for node in ast.walk(tree) if (text := _text(node)) is not None}
        in_file = self._structs(tree, aliases)
        found = []
        for outer in tree.body:
            in_class = self._structs(outer, aliases)
            for scope in outer.body if isinstance(outer, ast.ClassDef) else [outer]:
                guarded = {name for node in ast.walk(scope) for name in _asked_about(node)}
                near = _Near(self._structs(scope, aliases), in_class, in_file)
                for node in ast.walk(scope):
                    for use in (*self._global_uses(node, strings), *self._field_uses(node, near)):
                        found.append(
                            use._replace(is_guarded=use.name.rpartition(".")[2] in guarded)
                        )
        yield from found
        yield from self._short_names(tree, {use.name for use in found})

    def _global_uses(self, node: ast.AST, strings: set[str]) -> Iterator[Use]:
        match node:
            case ast.Call(args=[first, *_], keywords=[_, *_]) if (
                _word(first) in self._api.functions
            ):
                given = frozenset(keyword.arg for keyword in node.keywords if keyword.arg)
                yield Use(str(_word(first)), first.lineno, keywords=given)
            case ast.JoinedStr():
                yield from (Use(name, node.lineno) for name in self._composed(node, strings))
            case ast.expr() | ast.alias() if (name := _word(node)) in self._globals:
                yield Use(str(name), node.end_lineno or node.lineno)
                if _text(node) in self._defaults:  # which `params.to_c` starts from
                    yield Use(self._defaults[str(name)], node.lineno)

    def _composed(self, node: ast.JoinedStr, strings: set[str]) -> list[str]:
        """The names that `f"llama_vocab_{kind}"` can be, by the file's strings if any fits."""
        start = _text(node.values[0]) if node.values else None
        if not (start and "_" in start):
            return []
        parts = (re.escape(text) if (text := _text(part)) else r"(\w+)" for part in node.values)
        pattern = re.compile("".join(parts))
        lowered = {text.lower() for text in strings}
        matches = [match for name in self._globals if (match := pattern.fullmatch(name))]
        likely = [own for own in matches if lowered.issuperset(map(str.lower, own.groups()))]
        return [match[0] for match in likely or matches]

    def _field_uses(self, node: ast.AST, near: "_Near") -> Iterator[Use]:
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                pass
            case ast.Attribute(attr=name):
                structs = near.in_class if name in self._users_own else near.in_file
                yield from self._field(name, node.end_lineno or node.lineno, structs)
            case ast.Constant(value=str(name)):
                yield from self._field(name, node.lineno, near.in_scope)
            case ast.Call(func=function, keywords=keywords):
                keys = {keyword.arg: keyword.lineno for keyword in keywords if keyword.arg}
                takers = _PASSING_ON.get(_word(function) or "", set())
                yield from self._keys(keys, near.in_scope | takers)
            case ast.Dict(keys=nodes):
                keys = {text: key.lineno for key in nodes if key and (text := _text(key))}
                yield from self._keys(keys, near.in_scope)
            case ast.Tuple(elts=nodes) | ast.List(elts=nodes):
                keys = {text: item.lineno for item in nodes if (text := _text(item))}
                yield from self._keys(keys, set(), near.in_file)

    def _keys(
        self, keys: Mapping[str, int], structs: set[str], among: set[str] | None = None
    ) -> Iterator[Use]:
        """Several names together stand for a struct that has nearly all of them."""
        candidates = {struct for key in keys for struct in self._owners.get(key, ())}
        for struct in candidates if among is None else candidates & among:
            shared = keys.keys() & self._fields[struct]
            is_telling = not shared <= self._users_own or len(shared) > 2
            if len(shared) >= max(2, 0.7 * len(keys)) and is_telling:
                structs = structs | {struct}
        for name, line in keys.items():
            yield from self._field(name, line, structs)

    def _field(self, name: str, line: int, structs: set[str]) -> Iterator[Use]:
        owners = self._owners.get(name, set())
        is_unmistakable = "_" in name and name not in self._users_own and len(owners) == 1
        for struct in owners & (self._in_program if is_unmistakable else structs):
            yield Use(f"{struct}.{self._fields[struct][name].name}", line)

    def _short_names(self, tree: ast.Module, used: set[str]) -> Iterator[Use]:
        """Strings such as `"mean"`, in a file that uses a field of their enum."""
        enums = {}
        for struct, fields in self._fields.items():
            for field in fields.values():
                type_ = self._api.resolve(field.type)
                is_used = f"{struct}.{field.name}" in used
                if is_used and isinstance(type_, m.Named) and type_.name in self._api.enums:
                    enums[m.bare(type_.name)] = short_names(self._api.enums[type_.name])
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                for enum in (enum for enum in enums if node.value.lower() in enums[enum]):
                    yield Use(f"{enum}:{node.value.lower()}", node.lineno)

    def _structs(self, scope: ast.AST, aliases: Mapping[str, str]) -> set[str]:
        """Those that the code names or gets from a function, and those that they hold."""
        pending = []
        for word in filter(None, map(_word, ast.walk(scope))):
            word = aliases.get(word, word)
            function = self._api.functions.get(word)
            pending += _words(function.type) if function else [word]
        found: set[str] = set()
        while pending:
            word = pending.pop()
            if word in self._fields and word not in found:
                found.add(word)
                pending += (w for field in self._fields[word].values() for w in _words(field.type))
        return found


class _Near(NamedTuple):
    """The structs that are mentioned around a node."""

    in_scope: set[str]
    in_class: set[str]
    in_file: set[str]


def _words(type_: m.Type) -> list[str]:
    return re.findall(r"\w+", spell(type_))


def _text(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _word(node: ast.AST) -> str | None:
    """The name in a node, which may be a string that spells a C type."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name
        case ast.Constant(value=str(text)):
            name = re.sub(r"^(?:const )?(?:(?:struct|enum|union) )?", "", text)
            match = re.match(r"\w+", name)
            return match[0] if match and _TYPE_TAIL.fullmatch(name, match.end()) else None
    return None


def _aliases(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Such as `_STRUCT = "llama_context_params"`."""
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if node.value and (word := _word(node.value)):
                    yield name, word


def _asked_about(node: ast.AST) -> Iterable[str]:
    match node:
        case ast.Call(func=function, args=[*_, last]) if _word(function) in ("hasattr", "has"):
            return filter(None, [_text(last)])
        case ast.Call(func=ast.Name(id="getattr"), args=[_, name, _]):
            return filter(None, [_text(name)])
    return ()


def _defined(tree: ast.Module) -> Iterator[str]:
    """The attributes and parameters that the code gives its own classes and functions."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.arg(arg=name):
                yield name
            case ast.AnnAssign(target=ast.Name(id=name)):
                yield name
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                yield name
