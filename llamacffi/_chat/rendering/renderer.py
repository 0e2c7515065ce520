"""Renders a conversation so that no message is dropped, and no user's text becomes a marker."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from llamacffi._chat.escaping import SpecialTokenEscaper
from llamacffi._chat.format.definition import ChatFormat
from llamacffi._chat.format.derive import SCHEMA_FORMS
from llamacffi._chat.messages import INSTRUCTIONS, Message
from llamacffi._chat.rendering import history, reordering, wording
from llamacffi._chat.rendering.role_orders import ROLES, Turns, kind_of, turns_of
from llamacffi._chat.template.jinja import Template
from llamacffi._chat.template.sandbox import OverrunError
from llamacffi._chat.tools import Tools, fields_of
from llamacffi._utils import checks, limits
from llamacffi._utils.errors import ModelError

T = TypeVar("T")

_FIRST_WORDS = re.compile(r"[A-Za-z0-9 ]{0,40}")  # which no template escapes


class Listing(Enum):
    """A way to tell the model of its tools."""

    GIVEN = auto()
    COMPLETED = auto()  # with the fields that some templates cannot do without
    DESCRIBED = auto()  # in our own words


class _Inputs(NamedTuple):
    """What users wrote, with no special token's name in it."""

    messages: list[Message]
    tools: list[dict[str, Any]]
    schema: Any
    variables: dict[str, Any]


class Renderer(Generic[T]):
    def __init__(
        self,
        template: Template,
        chat_format: ChatFormat,
        escaper: SpecialTokenEscaper[T],
        tools: Tools,
        variables: Mapping[str, Any],
        *,
        may_call: bool,
        schema: Any,
    ) -> None:
        """`schema` is the response's, if the model is to see one."""
        self._template = template
        self._chat_format = chat_format
        self._escaper = escaper
        self._tools = tools
        self._may_call = may_call
        self._schema = schema
        # The names of special tokens are given in order to be read as those.
        self._token_names = {k: v for k, v in variables.items() if k.endswith("_token")}
        self._variables = {k: v for k, v in variables.items() if k not in self._token_names}
        if schema is not None and chat_format.capabilities.schema_form:
            self._schema = None
            self._variables = (
                SCHEMA_FORMS[chat_format.capabilities.schema_form](schema) | self._variables
            )
        # Calls that we cannot read are left to the template, unless we have taught another form.
        is_left = chat_format.capabilities.prints_calls and not tools.functions
        self._writes_calls = not (chat_format.capabilities.renders_calls or is_left)
        self._continues = bool(variables.get("continue_final_message"))
        self._opens_reply = bool(variables.get("add_generation_prompt", not self._continues))
        self._stop = escaper.sentinel()
        self.own_markers = escaper.markers_in(_reply_markers(chat_format)) - escaper.markers_in(
            chat_format.header + chat_format.ending
        )

    def render(self, messages: list[Message]) -> str:
        """The prompt's text.

        The known capabilities of the template nearly always make the first try succeed.
        """
        errors = []
        for listing in self._listings():
            has_tools = bool(self._tools.listed) and listing is not Listing.DESCRIBED
            for is_plain in (False, True):
                turns = turns_of(self._template, has_tools=has_tools, is_plain=is_plain)
                try:
                    return self._checked(messages, listing, turns)
                except OverrunError:
                    raise
                except (ValueError, ModelError) as error:
                    if listing is not Listing.GIVEN or not self._tools.functions:  # more follow
                        errors.append(error)
        raise errors[0]

    def _listings(self) -> list[Listing]:
        tools = self._tools
        if tools.listed and not tools.functions and "tools" not in self._template.inputs:
            message = "the tools have no names, and this chat template has no place for tools"
            raise checks.at("tools", ValueError(message))
        if not tools.functions:
            return [Listing.GIVEN]
        return list(Listing) if self._chat_format.capabilities.lists_tools else [Listing.DESCRIBED]

    def _checked(self, messages: list[Message], listing: Listing, turns: Turns) -> str:
        escaper = self._escaper
        cuts = self._template.cuts
        inputs = self._protected(messages, listing, is_strict=False)
        text = self._rendered(inputs, listing, turns)
        is_usual = turns.is_known and all(map(kind_of, messages))
        texts = (value for value in limits.walk("the chat", inputs) if isinstance(value, str))
        may_join = any(escaper.may_join(own, cuts) for own in texts)
        if is_usual and not may_join and self._is_whole(text, inputs):
            return text
        strict = self._verified(messages, listing, turns)
        # A template that edits text can join a marker from its pieces.
        return strict if escaper.count(text) > escaper.count(strict) else text

    def _is_whole(self, text: str, inputs: _Inputs) -> bool:
        """Whether each message and tool is plainly there. A template may also have edited them."""
        shown = [message for message in inputs.messages if self._must_show(message)]
        rules = [m["content"] for m in shown if m["role"] in INSTRUCTIONS]
        said = [m["content"] for m in shown if m["role"] not in INSTRUCTIONS]
        tools = [fields for fields in map(fields_of, inputs.tools) if fields.get("name")]
        names = [fields["name"] for fields in tools]
        purposes = [_first_words(fields.get("description")) for fields in tools]
        calls = [call for message in inputs.messages for call in message.get("tool_calls", ())]
        called = {call["function"]["name"] for call in calls}
        if any(name in called and not words for name, words in zip(names, purposes, strict=True)):
            return False  # its name would be there in any case
        groups = (map(self._pieces, rules), map(self._pieces, said), [names], [purposes])
        return all(_in_order(text, (piece for own in g for piece in own)) for g in groups)

    def _pieces(self, content: str) -> list[str]:
        return content.removesuffix(f"{self._stop} ").split(self._escaper.part_break)

    def _verified(self, messages: list[Message], listing: Listing, turns: Turns) -> str:
        """Rendered with a mark on each message and tool, and with nothing that can be a marker."""
        escaper = self._escaper
        inputs = self._protected(messages, listing, is_strict=True)
        n_marked = len(messages) - 1 if self._continues else len(messages)
        sentinels = {i: escaper.sentinel() for i in range(n_marked) if self._must_show(messages[i])}
        for index, sentinel in sentinels.items():
            inputs.messages[index]["content"] += sentinel
        tool_sentinels = []
        for fields in map(fields_of, inputs.tools):
            if fields.get("name"):  # a name alone proves nothing, as earlier calls have it too
                tool_sentinels.append(escaper.sentinel())
                fields["name"] += tool_sentinels[-1]
        text = self._rendered(inputs, listing, turns)

        shown = escaper.sentinels_in(text)
        dropped = [index for index, sentinel in sentinels.items() if sentinel not in shown]
        if len(dropped) == len(sentinels) > 0 and all(map(kind_of, messages)):
            raise ValueError("this chat template would show the model none of the messages' text")
        if dropped:
            index = dropped[0]
            role = messages[index]["role"]
            roles = ROLES.values()
            advice = "" if role in roles else f": the roles are {', '.join(roles)}"
            raise ValueError(
                f"this chat template would drop message {index}, whose role is {role!r}{advice}"
            )
        if not shown.issuperset(tool_sentinels):
            fault = ValueError("this chat template would leave out some of the tools")
            raise checks.at("tools", fault)
        return text

    def _must_show(self, message: Message) -> bool:
        """Whether a message's text must be in the prompt.

        Some templates take text beside a call for a thought, and drop old thoughts.
        """
        capabilities = self._chat_format.capabilities
        is_thought = capabilities.content_excludes_thought and not capabilities.content_is_apart
        is_thought = is_thought and "tool_calls" in message
        return bool(message["content"].strip()) and not is_thought

    def _protected(self, messages: list[Message], listing: Listing, *, is_strict: bool) -> _Inputs:
        escaper = self._escaper

        def protect(value: Any) -> Any:
            return escaper.protect(value, is_strict=is_strict)

        own = []
        for message in messages:
            role = message["role"]
            # Templates look for a thought's and a call's markers in the assistant's text.
            spared = self.own_markers if role == "assistant" else frozenset()
            content = escaper.protect(message["content"], is_strict=is_strict, spared=spared)
            own.append(protect(message | {"content": ""}) | {"content": content})
            if is_strict and not kind_of(message) and not self._template.names(role):
                own[-1]["role"] = escaper.placeholder(role)  # some templates make a marker of it
        if self._continues:  # the space shows whether the template keeps a trailing one
            own[-1]["content"] += f"{self._stop} "
        tools = self._tools.completed() if listing is Listing.COMPLETED else self._tools.listed
        if listing is Listing.DESCRIBED and not self._may_call:
            tools = []
        return _Inputs(own, protect(tools), protect(self._schema), protect(self._variables))

    def _rendered(self, inputs: _Inputs, listing: Listing, turns: Turns) -> str:
        messages, tools, schema, given = inputs
        chat_format = self._chat_format
        if listing is Listing.DESCRIBED and tools:
            messages = wording.with_tools(messages, tools, chat_format.calls)
            tools = []
        if schema is not None:
            messages = wording.with_schema(messages, schema, may_call=self._may_call)
        messages = reordering.ordered(
            messages, turns, chat_format.capabilities, opens_reply=self._opens_reply
        )
        in_parts = [self._keeps_parts(message, turns) for message in messages]
        messages = [
            m if own else self._joined(m) for m, own in zip(messages, in_parts, strict=True)
        ]
        messages = history.shaped(messages, chat_format, writes_calls=self._writes_calls)
        messages = [self._split(m) if own else m for m, own in zip(messages, in_parts, strict=True)]
        variables: dict[str, Any] = {"add_generation_prompt": self._opens_reply, "documents": None}
        if tools and "functions" in self._template.inputs:
            variables["functions"] = json.dumps(tools, indent=2, ensure_ascii=False)
            variables["datetime"] = ""
        variables |= given | self._token_names | {"tools": tools or None}
        text = self._template.render_chat(messages, variables)
        return self._cut(text) if self._continues else text

    def _keeps_parts(self, message: Message, turns: Turns) -> bool:
        if self._escaper.part_break not in message["content"] or "reasoning_content" in message:
            return False
        kind = kind_of(message)
        return kind is not None and kind != "C" and turns.takes_parts(kind)

    def _joined(self, message: Message) -> Message:
        return message | {"content": message["content"].replace(self._escaper.part_break, "\n")}

    def _split(self, message: Message) -> Message:
        content = message["content"]
        if not isinstance(content, str):
            return message
        texts = content.split(self._escaper.part_break)
        return message | {"content": [{"type": "text", "text": text} for text in texts]}

    def _cut(self, text: str) -> str:
        before, is_shown, after = text.rpartition(self._stop)
        if not is_shown:
            raise ValueError("this chat template would drop the final message that is to continue")
        return before if after.startswith(" ") else before.rstrip()


def _in_order(text: str, pieces: Iterable[str]) -> bool:
    """Whether `text` has each after the last, as it is or as a JSON string has it."""
    at = 0
    for piece in map(str.strip, pieces):
        for spelling in _spellings(piece):
            found = text.find(spelling, at)
            if found >= 0:
                at = found + len(spelling)
                break
        else:
            return False
    return True


def _spellings(text: str) -> Iterator[str]:
    yield text
    yield json.dumps(text, ensure_ascii=False)[1:-1]


def _first_words(description: object) -> str:
    return _FIRST_WORDS.match(str(description or ""))[0]  # type: ignore[index]


def _reply_markers(chat_format: ChatFormat) -> str:
    calls = chat_format.calls
    thought = chat_format.thought
    tags = [calls.tags.key_open, calls.tags.value_close] if calls.tags else []
    tags += [opening for _, opening in calls.tags.value_opens] if calls.tags else []
    own = [thought.open, thought.close, calls.first, calls.again or "", calls.last, calls.quote]
    return "\0".join([*own, *tags, *calls.other_firsts])
