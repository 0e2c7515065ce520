"""Which orders of roles a template takes, learnt once for each.

An order is spelt with a letter for each message: system, developer, user, assistant, an assistant's
calls, and a tool's result.
"""

import functools
import itertools
import re
from typing import Any

from llamacffi._chat.format.definition import words
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.format.probe import KEYS, NAMES, QUESTION, Probe
from llamacffi._chat.messages import Message
from llamacffi._chat.rendering import history
from llamacffi._chat.template.jinja import Template

ROLES = {"S": "system", "D": "developer", "U": "user", "A": "assistant", "T": "tool"}
START = "^"
END = "$"

_KINDS = {role: kind for kind, role in ROLES.items()}
# The shortest usual way to get to each kind of message, and to go on from it.
_LEADS = {START: "", "S": "S", "D": "D", "U": "U", "A": "UA", "C": "UC", "T": "UCT"}
_SEQUELS = {END: "", "S": "U", "D": "U", "U": "AU", "A": "U", "C": "TAU", "T": "AU"}
_USUAL = {"^U", "UA", "UC", "AU", "CT", "CA", "CC", "TT", "TA", "TC", "U$", "A$", "C$", "T$"}


def kind_of(message: Message) -> str | None:
    """`None` for a role that is the template's own."""
    is_call = message["role"] == "assistant" and message.get("tool_calls")
    return "C" if is_call else _KINDS.get(message["role"])


class Turns:
    def __init__(self, template: Template, *, has_tools: bool) -> None:
        self._probe = Probe(template)
        self._chat_format = format_of(template)
        if not has_tools and self._probe.whole([QUESTION], tools=None):
            self._probe.variables["tools"] = None
        self._shown: dict[tuple[str, str], bool] = {}
        # One that needs more than messages, or shows only some, says nothing of what it takes.
        self.is_known = self._shows("UAU")

    def takes(self, before: str, after: str) -> bool:
        """Whether one kind of message can follow another."""
        if not self.is_known:
            return True
        sequel = "AU" if before in "UT" and after in "SD" else _SEQUELS[after]
        return self._shows(_LEADS[before] + after.strip(END) + sequel)

    def takes_instruction(self, first: str, last: str) -> bool:
        """Some templates show the first message only when the last is the user's."""
        return not self.is_known or self._shows(first + ("" if last in "SD" else _LEADS[last]))

    def takes_parts(self, kind: str) -> bool:
        """Whether the content of that kind of message can be a list of texts."""
        return self._shows(_LEADS[kind] + _SEQUELS[kind], in_parts=kind)

    def _shows(self, order: str, in_parts: str = "") -> bool:
        if (order, in_parts) not in self._shown:
            self._shown[order, in_parts] = self._try(order, in_parts)
        return self._shown[order, in_parts]

    def _try(self, order: str, in_parts: str) -> bool:
        chat_format = self._chat_format
        capabilities = self._chat_format.capabilities
        texts = [f"qztext{index}x" for index in range(len(order))]
        messages = [_message(order[index:], text) for index, text in enumerate(texts)]
        messages = history.with_calls_apart(history.with_ids(messages, capabilities), capabilities)
        messages = history.shaped(
            messages, chat_format, writes_calls=not capabilities.renders_calls
        )
        if in_parts:
            index = order.index(in_parts)
            texts.append("qzmore")
            parts = [{"type": "text", "text": text} for text in (texts[index], texts[-1])]
            messages[index]["content"] = parts
        prompt = self._probe.whole(messages)
        if in_parts and re.search(r"""text\\?['"]:\s*\\?['"]qzmore""", prompt):  # a list's repr
            return False
        if order.endswith("A") and not {*words(chat_format.header)[-1:]} <= {
            *_after(texts[-1], prompt)
        }:
            return False  # it would not begin another reply
        return all(text in prompt for text in texts)


class PlainTurns(Turns):
    """Only what every template takes, for a conversation that one has refused after all."""

    def takes(self, before: str, after: str) -> bool:
        return before + after in _USUAL and super().takes(before, after)

    def takes_instruction(self, first: str, last: str) -> bool:
        return False


@functools.lru_cache(maxsize=64)
def turns_of(template: Template, *, has_tools: bool, is_plain: bool = False) -> Turns:
    return (PlainTurns if is_plain else Turns)(template, has_tools=has_tools)


def _message(order: str, text: str) -> dict[str, Any]:
    """The first of `order`. It has a call for each result that follows."""
    if order[0] != "C":
        return {"role": ROLES[order[0]], "content": text}
    n_results = len(list(itertools.takewhile("T".__eq__, order[1:])))
    calls = [
        {"id": f"{text}{n}"[-9:], "type": "function", "function": _function(name, text)}
        for n, name in enumerate(NAMES[: max(n_results, 1)])
    ]
    return {"role": "assistant", "content": "", "tool_calls": calls}


def _function(name: str, text: str) -> dict[str, Any]:
    return {"name": name, "arguments": {KEYS[0]: text}}


def _after(text: str, prompt: str) -> tuple[str, ...]:
    return words(prompt.rpartition(text)[2])
