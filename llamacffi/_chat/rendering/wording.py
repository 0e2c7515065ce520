"""What we tell a model ourselves, where its template has no place for it.

Each wording is the best of several on real models: see `benchmarks/accuracy.py`.
"""

import json
from typing import Any

from llamacffi._chat.format.definition import Calls
from llamacffi._chat.messages import INSTRUCTIONS, Message
from llamacffi._chat.rendering import history


def with_tools(messages: list[Message], tools: list[Any], calls: Calls) -> list[Message]:
    example = {"name": "function_name", "arguments": {"argument_name": "value"}}
    listed = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in tools)
    text = (
        f"You can call these functions:\n<tools>\n{listed}\n</tools>\n\n"
        "When one of them helps to answer, call it in exactly this form, and wait for its result:\n"
        f"{history.written([{'id': 'a' * 9, 'function': example}], calls).strip()}"
    )
    return _instructed(messages, text)


def with_schema(messages: list[Message], schema: Any, *, may_call: bool) -> list[Message]:
    """In the system message, where requests with one schema share it in the prefix cache.

    Beside the user's text, a small model takes the schema's bounds for that text's numbers.
    """
    text = f"Answer in JSON that fits this schema:\n{json.dumps(schema, ensure_ascii=False)}"
    if may_call:
        text += "\nIf you need a function's result for that, call the function first."
    return _instructed(messages, text)


def of_results(results: list[Message]) -> str:
    """A user's turn that reports the results of calls. Without its request, models call again."""
    reports = [f"<tool_response>\n{result['content']}\n</tool_response>" for result in results]
    return "\n".join(reports) + "\n\nIf that is enough, tell me the answer in plain words."


def _instructed(messages: list[Message], text: str) -> list[Message]:
    if messages[0]["role"] in INSTRUCTIONS:
        return [messages[0] | {"content": f"{messages[0]['content']}\n\n{text}"}, *messages[1:]]
    return [{"role": "system", "content": text}, *messages]
