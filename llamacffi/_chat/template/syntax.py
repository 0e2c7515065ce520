"""What a template's syntax tree says of it, before anything is rendered."""

import re
from typing import NamedTuple

import jinja2.meta
from jinja2 import nodes

_CUTTING = {"replace", "split", "rsplit", "partition", "rpartition", "removeprefix", "removesuffix"}
_MESSAGE = re.compile("message|msg|turn|item|^m$", re.I)  # what templates call one


class Facts(NamedTuple):
    inputs: set[str]
    comparisons: dict[str, list[str]]
    fields: set[str]
    cuts: set[str]


def facts_of(tree: nodes.Template) -> Facts:
    inputs = jinja2.meta.find_undeclared_variables(tree)
    comparisons: dict[str, list[str]] = {}
    for comparison in tree.find_all(nodes.Compare):
        for name in comparison.find_all(nodes.Name):
            comparisons.setdefault(name.name, []).extend(_strings(comparison))
    return Facts(inputs, comparisons, _fields(tree), _cuts(tree))


def _fields(tree: nodes.Template) -> set[str]:
    found = set()
    for node in tree.find_all((nodes.Getattr, nodes.Getitem, nodes.Call)):
        match node:
            case nodes.Call(node=nodes.Getattr(node=nodes.Name(name=owner), attr="get"), args=args):
                names = [text for argument in args[:1] for text in _strings(argument)]
            case nodes.Getattr(node=nodes.Name(name=owner), attr=name):
                names = [name]
            case nodes.Getitem(node=nodes.Name(name=owner), arg=key):
                names = _strings(key)
            case _:
                continue
        if _MESSAGE.search(owner):
            found.update(names)
    return found


def _cuts(tree: nodes.Template) -> set[str]:
    found = set()
    for node in tree.find_all((nodes.Call, nodes.Filter)):
        match node:
            case nodes.Call(node=nodes.Getattr(attr=name)) | nodes.Filter(name=name):
                if name in _CUTTING:
                    first = node.args[0] if node.args else None
                    found.add(str(first.value) if isinstance(first, nodes.Const) else "")
    return found


def _strings(node: nodes.Node) -> list[str]:
    constants = [node] if isinstance(node, nodes.Const) else node.find_all(nodes.Const)
    return [constant.value for constant in constants if isinstance(constant.value, str)]
