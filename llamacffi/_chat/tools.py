"""Checks the tools of a chat, and which of them the model may call."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, cast

from llamacffi._grammar.json_schema.prepare import Schema
from llamacffi._grammar.json_schema.prepare import checked as checked_schema
from llamacffi._utils import checks, limits

ToolSpec: TypeAlias = Mapping[str, Any] | Callable[..., Any]

_OTHERS = "additionalProperties"
_NO_ARGUMENTS = {"type": "object", "properties": {}}


class Choice(NamedTuple):
    """The tools that may be called, by name."""

    schemas: dict[str, Schema]
    is_required: bool = False
    is_parallel: bool = True


class Tools:
    def __init__(self, given: Iterable[ToolSpec] | None) -> None:
        specs = [] if given is None else checks.items("tools", given)
        limits.check("tools", len(specs), limits.TOOLS, "items")
        self.listed = [_described(index, spec) for index, spec in enumerate(specs)]
        self.functions: dict[str, dict[str, Any]] = {}  # a dict with no name is the template's own
        self.strict: set[str] = set()  # those whose arguments must fit all of their schemas
        for fields in map(fields_of, self.listed):
            name = fields.get("name")
            if name:
                if checks.text("a tool's name", name) in self.functions:
                    raise ValueError(f"two tools are named {name!r}")
                parameters = fields.get("parameters") or fields.get("input_schema") or _NO_ARGUMENTS
                if not isinstance(parameters, dict):
                    raise TypeError(f"the parameters of {name!r} must be a JSON schema, as a dict")
                checked_schema(parameters, f"the schema of {name!r}")
                if fields.pop("strict", False):  # which is for us, and not for the model
                    self.strict.add(name)
                described = {"name": name, "description": fields.get("description") or ""}
                self.functions[name] = described | {"parameters": parameters}

    @property
    def schemas(self) -> dict[str, Schema]:
        return {name: function["parameters"] for name, function in self.functions.items()}

    def completed(self) -> list[dict[str, Any]]:
        """In OpenAI's shape, with each field that some template cannot do without."""
        return [
            {"type": "function", "function": fields | {"parameters": _filled(fields["parameters"])}}
            for fields in self.functions.values()
        ]

    def choice(self, choice: object, is_parallel: object) -> Choice:
        checks.flag("parallel_tool_calls", is_parallel)
        match choice:
            case None | "auto":
                return Choice(self.schemas, False, is_parallel is not False)
            case "none":
                return Choice({})
            case "required" if self.functions:
                return Choice(self.schemas, True, is_parallel is not False)
            case "required":
                raise ValueError('tool_choice="required" needs tools')
            case str(name) | {"function": {"name": str(name)}} | {"name": str(name)}:
                if name not in self.functions:
                    advice = checks.suggestion(name, [*self.functions, "auto", "none", "required"])
                    raise ValueError(f"tool_choice names no tool, {name!r}: {advice}")
                return Choice({name: self.schemas[name]}, True, False)
        raise ValueError(
            f'tool_choice must be "auto", "none", "required" or a tool\'s name, not {choice!r}'
        )


def fields_of(tool: dict[str, Any]) -> dict[str, Any]:
    """Where its name is, whether or not it has OpenAI's wrapping."""
    inner = tool.get("function")
    return inner if isinstance(inner, dict) else tool


def _described(index: int, spec: object) -> dict[str, Any]:
    if callable(spec):
        spec = _from_function(spec)
    if not isinstance(spec, Mapping):
        raise TypeError(f"tool {index} must be a dict or a function, not {type(spec).__name__}")
    name = f"tool {index}"
    limits.check(name, limits.characters(name, spec), limits.CONSTRAINT, "characters")
    try:
        copy: dict[str, Any] = json.loads(json.dumps(spec, default=dict))
    except (TypeError, ValueError) as error:
        raise TypeError(f"tool {index} holds something that is not JSON: {error}") from None
    return copy


def _from_function(function: Callable[..., Any]) -> dict[str, Any]:
    import docstring_parser
    import pydantic

    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise TypeError(f"a tool needs a name, which {function!r} does not have")
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            raise TypeError(f"the tool {name} cannot take {parameter.name} by keyword")
    try:
        schema = pydantic.TypeAdapter[Any](cast(Any, function)).json_schema()
    except pydantic.PydanticUserError as error:
        reason = str(error).partition("\n")[0]
        raise TypeError(f"the tool {name} has a type with no JSON schema: {reason}") from None
    documented = docstring_parser.parse(inspect.getdoc(function) or "")
    descriptions = {entry.arg_name: entry.description for entry in documented.params}
    for key, own in schema.setdefault("properties", {}).items():
        own.pop("title", None)
        if descriptions.get(key):
            own.setdefault("description", descriptions[key])
    description = (documented.description or "").strip()
    fields = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": fields}


def _filled(schema: Schema) -> Schema:
    def parameter(own: object) -> Schema:
        filled = {"description": "", **(own if isinstance(own, dict) else {})}
        if filled.get("type") == "object" and not isinstance(filled.get(_OTHERS), dict):
            filled[_OTHERS] = {}
        kinds = filled.get("type") or ()
        if "null" in kinds:  # one template never ends on that
            del filled["type"]
            filled["anyOf"] = [{"type": k} for k in ([kinds] if isinstance(kinds, str) else kinds)]
        return filled

    listed = schema.get("properties")
    properties = {k: parameter(v) for k, v in listed.items()} if isinstance(listed, dict) else {}
    return {"type": "object", "required": []} | schema | {"properties": properties}
