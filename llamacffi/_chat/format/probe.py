"""Renders small conversations whose names and values can be told apart in the output."""

import json
from typing import Any

from llamacffi._chat.format.definition import common_end
from llamacffi._chat.template.jinja import Template
from llamacffi._chat.template.sandbox import OverrunError
from llamacffi._utils.errors import ModelError

USER = "qzuser"
CONTENT = "qzcontent"
REASON = "qzreason"
NAMES = ("qzfirst", "qzsecond")
IDS = ("qzidfirst", "qzidother")  # Mistral's ids have nine letters
KEYS = ("qzkeya", "qzkeyb")
VALUE = "qzvalue"

QUESTION = {"role": "user", "content": USER}
OTHER_QUESTION = {"role": "user", "content": "a"}
_PROPERTIES = {key: {"type": "string", "description": "a"} for key in KEYS}
_PARAMETERS = {"type": "object", "properties": _PROPERTIES, "required": []}
_TOOLS = [
    {"type": "function", "function": {"name": name, "description": "a", "parameters": _PARAMETERS}}
    for name in NAMES
]


class Probe:
    def __init__(self, template: Template) -> None:
        self.template = template
        self.variables: dict[str, Any] = {"bos_token": "<s>", "eos_token": "</s>", "tools": _TOOLS}
        self.variables |= {"documents": None, "functions": json.dumps(_TOOLS), "datetime": ""}
        self.defaults: dict[str, Any] = {}  # for each reply
        if not self.whole([QUESTION]):
            self.variables["tools"] = None

    def whole(self, messages: list[Any], *, prompts: bool = True, **variables: Any) -> str:
        """Empty if the template fails."""
        variables |= {"add_generation_prompt": prompts}
        try:
            return self.template.render_chat(messages, self.variables | variables)
        except OverrunError:
            raise
        except (ValueError, ModelError):
            return ""

    def prompt(self, *, prompts: bool = True, **variables: Any) -> str:
        """What follows a question."""
        return self.whole([QUESTION], prompts=prompts, **variables).rpartition(USER)[2]

    def reply(self, *later: Any, **fields: Any) -> str:
        """What follows a question that an assistant's message with `fields` has answered."""
        message = {"role": "assistant", **self.defaults, **fields}
        text = self.whole([QUESTION, message, *later], prompts=False).rpartition(USER)[2]
        prompt = self.prompt()
        if prompt == self.prompt(prompts=False):  # the template ignores add_generation_prompt
            return text.removesuffix(common_end(text, prompt))
        return text


def call(index: int, arguments: object, call_id: str | None = None) -> dict[str, Any]:
    function = {"name": NAMES[index], "arguments": arguments}
    return {"id": call_id or IDS[index], "type": "function", "function": function}
