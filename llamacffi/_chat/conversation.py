"""Renders a conversation so that no message is dropped, and no user's text becomes a marker."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

from llamacffi._base.errors import ModelError
from llamacffi._chat import history
from llamacffi._chat.format.model import Format
from llamacffi._chat.messages import Message
from llamacffi._chat.sandbox import OverrunError
from llamacffi._chat.shield import Shield
from llamacffi._chat.template import Template
from llamacffi._chat.tools import Tools, fields_of
from llamacffi._loader import log

T = TypeVar("T")

_ROLES = ("system", "developer", "user", "assistant", "tool")


class Renderer(Generic[T]):
    def __init__(
        self,
        template: Template,
        shape: Format,
        shield: Shield[T],
        tools: Tools,
        variables: Mapping[str, Any],
        *,
        may_call: bool,
    ) -> None:
        self._template, self._shape, self._shield = template, shape, shield
        self._tools, self._variables, self._may_call = tools, variables, may_call
        # A template that speaks of calls, in a way that we could not read, is left to it.
        is_silent = bool(tools.functions) or "tool_calls" not in template.source
        self._writes_calls = not shape.habits.renders_calls and is_silent
        self._continues = bool(variables.get("continue_final_message"))
        self._stop = shield.witness()
        self._tool_witnesses = [shield.witness() for _ in tools.functions]
        self.own_markers = shield.markers_in(_reply_markers(shape)) - shield.markers_in(
            shape.header + shape.ending
        )

    def render(self, messages: list[Message]) -> str:
        """The first arrangement that the template takes whole. Failing that, the first's error."""
        errors = []
        for placement in range(3):
            for listing in self._listings():
                try:
                    if (text := self._checked(messages, placement, listing)) is not None:
                        return text
                except OverrunError:
                    raise
                except (ValueError, ModelError) as error:
                    if listing != "given" or not self._tools.functions:  # others will follow
                        errors.append(error)
        raise errors[0]

    def _listings(self) -> Iterator[str]:
        """The ways to tell the model of its tools."""
        tools, variables = self._tools, self._template.variables
        if tools.listed and not tools.functions and "tools" not in variables:
            raise ValueError(
                "the tools have no names, and this chat template has no place for tools"
            )
        if not tools.functions:
            yield "given"
            return
        if self._shape.habits.knows_calls and variables & {"tools", "functions"}:
            yield from ("given", "completed")
        yield "described"

    def _checked(self, messages: list[Message], placement: int, listing: str) -> str | None:
        """It renders twice. The second time each message is marked, and nothing can be a marker."""
        shield = self._shield
        witnesses = {i: shield.witness() for i, m in enumerate(messages) if _must_show(m)}
        if (text := self._once(messages, {}, placement, listing, is_strict=False)) is None:
            return None
        strict = self._once(messages, witnesses, placement, listing, is_strict=True) or ""
        shown = shield.witnesses_in(strict)
        if listing != "described" and not shown.issuperset(self._tool_witnesses):
            raise ValueError("this chat template would leave out some of the tools")
        if self._continues:
            witnesses.pop(len(messages) - 1, None)
        dropped = {i: messages[i]["role"] for i, w in witnesses.items() if w not in shown}
        if len(dropped) == len(witnesses) and set(dropped.values()) == {"user"}:
            log.logger.warning("this chat template shows the text of no message")  # by design
        elif dropped:
            index, role = min(dropped.items())
            advice = "" if role in _ROLES else f": the roles are {', '.join(_ROLES)}"
            raise ValueError(
                f"this chat template would drop message {index}, whose role is {role!r}{advice}"
            )
        # A template that edits text can join a marker from its pieces.
        return strict if shield.count(text) > shield.count(strict) else text

    def _once(
        self,
        messages: list[Message],
        witnesses: dict[int, str],
        placement: int,
        listing: str,
        *,
        is_strict: bool,
    ) -> str | None:
        def protect(value: Any) -> Any:
            return self._shield.protect(value, is_strict=is_strict)

        own = [self._protected(m, witnesses.get(i, ""), is_strict) for i, m in enumerate(messages)]
        if self._continues:  # the space shows whether the template keeps a trailing one
            own[-1]["content"] = own[-1]["content"].removesuffix(witnesses.get(len(own) - 1, ""))
            own[-1]["content"] += f"{self._stop} "
        tools = protect(self._tools.completed() if listing == "completed" else self._tools.listed)
        if is_strict:
            self._mark(tools)
        if listing == "described":
            if self._may_call:
                own = history.with_tools_described(own, tools, self._shape.calls)
            tools = None
        placements = list(history.placements(own))
        if placement >= len(placements):
            return None
        own = history.shaped(placements[placement], self._shape, writes_calls=self._writes_calls)
        variables: dict[str, Any] = {
            "add_generation_prompt": not self._continues,
            "documents": None,
        }
        if tools and "functions" in self._template.variables:
            variables |= {
                "functions": json.dumps(tools, indent=2, ensure_ascii=False),
                "datetime": "",
            }
        for name, value in self._variables.items():
            variables[name] = value if name.endswith("_token") else protect(value)
        text = self._template.render_chat(own, variables | {"tools": tools or None})
        return self._cut(text) if self._continues else text

    def _mark(self, tools: list[dict[str, Any]]) -> None:
        """A name alone proves nothing, as earlier calls have it too."""
        named = [fields for fields in map(fields_of, tools) if fields.get("name")]
        for fields, witness in zip(named, self._tool_witnesses, strict=True):
            fields["name"] += witness

    def _protected(self, message: Message, witness: str, is_strict: bool) -> Message:
        """Templates look for a thought's and a call's markers in the assistant's text."""
        shield, role = self._shield, message["role"]
        own: Message = shield.protect(message | {"content": ""}, is_strict=is_strict)
        spared = self.own_markers if role == "assistant" else frozenset()
        content = shield.protect(message["content"], is_strict=is_strict, spared=spared)
        if is_strict and role not in _ROLES and not self._template.names(role):
            own["role"] = shield.placeholder(role)  # some templates make a marker of it
        return own | {"content": content + witness}

    def _cut(self, text: str) -> str:
        before, is_shown, after = text.rpartition(self._stop)
        if not is_shown:
            raise ValueError("this chat template would drop the final message that is to continue")
        return before if after.startswith(" ") else before.rstrip()


def _must_show(message: Message) -> bool:
    """Many templates leave out what is said beside a call."""
    return bool(message["content"].strip()) and "tool_calls" not in message


def _reply_markers(shape: Format) -> str:
    calls, thought = shape.calls, shape.thought
    tags = [calls.tags.key_open, calls.tags.value_close] if calls.tags else []
    tags += [opening for _, opening in calls.tags.value_opens] if calls.tags else []
    own = [thought.open, thought.close, calls.first, calls.again or "", calls.last, calls.quote]
    return "\0".join([*own, *tags, *calls.other_firsts])
