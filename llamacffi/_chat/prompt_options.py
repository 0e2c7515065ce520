"""The options that shape a chat's prompt. `ChatPrompt` reads them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from llamacffi._chat.tools import ToolSpec
from llamacffi._grammar.matcher import Constraints


class PromptOptions(Constraints, total=False):
    tools: Iterable[ToolSpec] | None
    template: str | None
    template_vars: Mapping[str, Any] | None
    tool_choice: str | Mapping[str, Any] | None
    parallel_tool_calls: bool | None
    reasoning: bool | int | Literal["low", "medium", "high"] | None
    prefill: str | None
    show_schema: bool | None
