"""Finds the lines of our own code that a change of the headers breaks.

cffi looks everything up by name, so a field that moves or a value that changes breaks no line.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from llamacffi_gen import model as m
from llamacffi_gen.diff import Change
from llamacffi_gen.spell import spell

_OUR_CODE = ("llamacffi", "examples", "benchmarks")
_OF_FIELDS = ("field removed", "field retyped")
_NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"', re.DOTALL)


def lines(root: Path, before: m.Api, after: m.Api, changes: list[Change]) -> list[str]:
    files = sorted(file for folder in _OUR_CODE for file in (root / folder).rglob("*"))
    texts = {
        file: file.read_text("utf-8")
        for file in files
        if file.suffix in (".py", ".c")
        if not any(part.startswith(("_generated", "_bundled")) for part in file.parts)
    }
    trees = {file: ast.parse(text) for file, text in texts.items() if file.suffix == ".py"}
    sought = _sought(before, changes, {name for tree in trees.values() for name in _defined(tree)})
    found = []
    for file, text in texts.items():
        uses = _uses(trees[file], after) if file in trees else _uses_in_c(text)
        numbers = {
            number
            for name, number, nearby in uses
            if any(not clues or clues & nearby for clues in sought.get(name, ()))
        }
        source = text.splitlines()
        found += [f"{file.relative_to(root)}:{n}: {source[n - 1].strip()}" for n in sorted(numbers)]
    return found


def _sought(api: m.Api, changes: list[Change], ours: set[str]) -> dict[str, list[set[str]]]:
    """Each broken name, with sets of words of which one must be nearby. An empty set asks none.

    A field's name is evidence by itself only if nothing else, in C or in our code, has it.
    """
    counts = Counter(f.name for record in api.records.values() for f in record.members())
    counts.update(p.name for function in api.functions.values() for p in function.type.parameters)
    sought: dict[str, list[set[str]]] = {}
    for change in changes:
        struct, _, name = change.name.rpartition(".")
        if change.kind in _OF_FIELDS:
            struct = struct.partition(".")[0]
            makers = (k for k, f in api.functions.items() if _mentions(f.type.result, struct))
            is_common = name in ours or counts[name] > 1
            sought.setdefault(name, []).append({struct, *makers} if is_common else set())
        elif change.breaking and change.kind.endswith(("removed", "signature changed", "be bound")):
            sought[name] = [set()]
    return sought


def _mentions(type_: m.Type, struct: str) -> bool:
    return struct in re.findall(r"\w+", spell(type_))


def _defined(tree: ast.Module) -> Iterator[str]:
    """The attributes and parameters that our code gives its own classes and functions."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.arg(arg=name):
                yield name
            case ast.AnnAssign(target=ast.Name(id=name)):
                yield name
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                yield name


def _uses(tree: ast.Module, api: m.Api) -> Iterator[tuple[str, int, set[str]]]:
    """Each name that could be C's, its line, and the other such names in the same function."""
    aliases = {}  # such as `_STRUCT = "llama_context_params"`
    scopes: list[ast.AST] = []
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str(text))):
                aliases[name] = text
        scopes += node.body if isinstance(node, ast.ClassDef) else [node]
    for scope in scopes:
        guarded = {name for node in ast.walk(scope) for name in _provided_for(node, api)}
        uses = [use for node in ast.walk(scope) for use in _names(node) if use[0] not in guarded]
        variables = (node.id for node in ast.walk(scope) if isinstance(node, ast.Name))
        nearby = {name for name, _ in uses} | {aliases[v] for v in variables if v in aliases}
        yield from ((name, number, nearby) for name, number in uses)


def _provided_for(node: ast.AST, api: m.Api) -> Iterator[str]:
    """A name that the code first asks about, or calls through `compat.call` with all it takes."""
    match node:
        case ast.Call(func=ast.Attribute(attr="call"), args=[ast.Constant(value=str(name))]):
            given, function = {k.arg for k in node.keywords}, api.functions.get(name)
            if function and given >= {parameter.name for parameter in function.type.parameters}:
                yield name
        case ast.Call(
            func=ast.Name(id="hasattr") | ast.Attribute(attr="has"),
            args=[*_, ast.Constant(value=str(name))],
        ):
            yield name


def _names(node: ast.AST) -> Iterator[tuple[str, int]]:
    match node:
        case ast.Attribute(value=ast.Name(id="self")):
            pass
        case ast.Attribute(attr=name):
            yield name, node.end_lineno or node.lineno
        case ast.keyword(arg=str(name)):
            yield name, node.lineno
        case ast.Constant(value=str(text)):  # a name or a type, and not prose
            if match := re.fullmatch(r"(?:(?:struct|enum|union) )?(\w+)[ *\[\]]*", text):
                yield match[1], node.lineno


def _uses_in_c(text: str) -> Iterator[tuple[str, int, set[str]]]:
    code = _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), text)
    everything = set(re.findall(r"\w+", code))
    for number, line in enumerate(code.splitlines(), 1):
        # A field follows `.` or `->`, and every other name of llama.cpp's has its prefix.
        for name in re.findall(r"(?:(?<=\.)|(?<=->)|\b(?=llama_|ggml_|LLAMA_|GGML_))\w+", line):
            yield name, number, everything
