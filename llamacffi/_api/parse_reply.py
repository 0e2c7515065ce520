"""`parse_reply`."""

from collections.abc import Iterable
from typing import Any

from llamacffi._chat.tools import Tools, ToolSpec
from llamacffi._utils import checks


def parse_reply(
    text: str, *, template: str, tools: Iterable[ToolSpec] | None = None, prompt: str = ""
) -> dict[str, Any]:
    """The `Result.message` of a reply that is given as text, with its markers spelt out.

    `template` is the chat template's Jinja source. `tools` gives the names that count and the
    types of their arguments; without it, any name does. `prompt` is what came before the reply, of
    which the end suffices. It needs no model and no native library.
    """
    from llamacffi._chat.format.derive import format_of
    from llamacffi._chat.parser import whole
    from llamacffi._chat.template import jinja as templates  # imports jinja2

    with checks.argument("template"):
        chat_format = format_of(templates.of_source(template))
    with checks.argument("tools"):
        schemas = None if tools is None else Tools(tools).schemas
    return whole.parse(
        checks.text("text", text), chat_format, schemas, checks.text("prompt", prompt)
    )
