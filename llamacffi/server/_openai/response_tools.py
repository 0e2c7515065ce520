"""The tools of OpenAI's Responses, as the plain functions that a model is shown."""

import contextlib
from typing import Annotated, Literal, NamedTuple, TypeAlias

import pydantic_core
from pydantic import ConfigDict, Field

from llamacffi.server import _common as common
from llamacffi.server._bodies import Part
from llamacffi.server._errors import RequestError
from llamacffi.server._openai import lark_regex
from llamacffi.server._wire import Json

INPUT = "input"  # the one argument of a custom tool


class Function(Part):
    type: Literal["function"]
    name: str = Field(min_length=1)
    description: str | None = None
    parameters: Json | None = None
    strict: bool | None = None


class FreeText(Part):
    type: Literal["text"]


class Grammar(Part):
    type: Literal["grammar"]
    syntax: Literal["lark", "regex"]
    definition: str = Field(max_length=20_000)


class Custom(Part):
    type: Literal["custom"]
    name: str = Field(min_length=1)
    description: str | None = None
    format: Annotated[FreeText | Grammar, Field(discriminator="type")] = FreeText(type="text")


class Namespace(Part):
    type: Literal["namespace"]
    name: str = Field(min_length=1)
    description: str = ""
    tools: list[Annotated[Function | Custom, Field(discriminator="type")]] = Field(
        default_factory=list
    )


class Hosted(Part):
    """A tool that OpenAI runs or has trained its models on. Others' models are not shown it."""

    model_config = ConfigDict(extra="allow")

    type: Literal[
        "apply_patch",
        "clock",
        "code_interpreter",
        "computer",
        "computer_use_preview",
        "file_search",
        "image_generation",
        "local_shell",
        "mcp",
        "programmatic_tool_calling",
        "shell",
        "tool_search",
        "web_search",
        "web_search_2025_08_26",
        "web_search_preview",
        "web_search_preview_2025_03_11",
    ]


Tool: TypeAlias = Annotated[Function | Custom | Namespace | Hosted, Field(discriminator="type")]


class Allowed(Part):
    type: Literal["allowed_tools"]
    mode: Literal["auto", "required"] = "auto"
    tools: list[Tool]


Choice: TypeAlias = (
    Literal["auto", "none", "required"]
    | Annotated[Function | Custom | Hosted | Allowed, Field(discriminator="type")]
)


class Callee(NamedTuple):
    """What a function's name stands for."""

    name: str
    namespace: str | None = None
    is_custom: bool = False


class Toolset:
    def __init__(self, tools: list[Tool]) -> None:
        self.callees: dict[str, Callee] = {}
        self._functions: list[Json] = []
        self._has_hosted = any(isinstance(tool, Hosted) for tool in tools)
        for index, tool in enumerate(tools):
            try:
                if isinstance(tool, Namespace):
                    for place, member in enumerate(tool.tools):
                        self._add(member, tool.name, "" if place else tool.description)
                elif not isinstance(tool, Hosted):
                    self._add(tool, None, "")
            except ValueError as error:
                message = f"its grammar cannot be enforced: {error}"
                raise RequestError(message, f"tools[{index}]") from None

    def options(self, choice: Choice | None) -> Json:
        """The library's `tools` and `tool_choice`."""
        functions = self._functions
        has_hosted = self._has_hosted
        mode: str | Json | None
        if isinstance(choice, Allowed):
            names = [name for tool in choice.tools for name in self._names(tool)]
            functions = common.only(functions, names)
            mode = choice.mode
            has_hosted = any(isinstance(tool, Hosted) for tool in choice.tools)
        elif isinstance(choice, Hosted):
            functions = []
            mode = "required"
            has_hosted = True
        elif isinstance(choice, Function | Custom):
            mode = {"name": self._names(choice)[0]}
        else:
            mode = choice
        if mode == "required" and has_hosted and not functions:
            message = "it requires a hosted tool, and this server runs none"
            raise RequestError(message, "tool_choice")
        return {"tools": functions or None, "tool_choice": mode}

    def _names(self, tool: Tool) -> list[str]:
        """Those of the functions that a choice refers to."""
        if isinstance(tool, Hosted):
            return []
        if isinstance(tool, Namespace):
            members = [full_name(member.name, tool.name) for member in tool.tools]
            return members or [n for n, c in self.callees.items() if c.namespace == tool.name]
        inside = [name for name, callee in self.callees.items() if callee.name == tool.name]
        return inside if len(inside) == 1 else [tool.name]

    def _add(self, tool: Function | Custom, namespace: str | None, preface: str) -> None:
        name = full_name(tool.name, namespace)
        self.callees[name] = Callee(tool.name, namespace, isinstance(tool, Custom))
        description = "\n\n".join(filter(None, [preface, tool.description])) or None
        if isinstance(tool, Function):
            self._functions.append(common.tool(name, description, tool.parameters, tool.strict))
            return
        argument = {"type": "string"}
        grammar = tool.format
        if isinstance(grammar, Grammar):
            pattern = grammar.definition
            if grammar.syntax == "lark":
                pattern = lark_regex.pattern(grammar.definition)
                argument["description"] = f"Text in this Lark grammar:\n{grammar.definition}"
            argument["pattern"] = f"^(?:{pattern})$"
        schema = {
            "type": "object",
            "properties": {INPUT: argument},
            "required": [INPUT],
            "additionalProperties": False,
        }
        self._functions.append(common.tool(name, description, schema, strict=True))


def full_name(name: str, namespace: str | None) -> str:
    return f"{namespace.rstrip('_')}__{name}" if namespace else name


def input_so_far(arguments: str) -> str:
    """A custom tool's text, from the start of its function's arguments."""
    with contextlib.suppress(ValueError, AttributeError):  # it ends inside an escape, or is empty
        return str(
            pydantic_core.from_json(arguments, allow_partial="trailing-strings").get(INPUT, "")
        )
    return ""
