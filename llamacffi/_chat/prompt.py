"""Checks a conversation, and turns it into a prompt through the chat template."""

import bisect
import contextlib
import functools
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from llamacffi._base import checks
from llamacffi._base.errors import ModelError
from llamacffi._chat import images
from llamacffi._chat import template as templates
from llamacffi._chat.shield import Shield
from llamacffi._engine.cache.entries import common_prefix
from llamacffi._engine.request import Prompt
from llamacffi._native.projector import Chunk, Projector
from llamacffi._native.tokenizer import Tokenizer

Message = dict[str, Any]
Image = Callable[[], list[int | Chunk]]  # splits an image, if it is not trimmed away first

_INSTRUCTIONS = ("system", "developer")
_NEXT_TURN = ("assistant", "user")


class ChatPrompt:
    def __init__(
        self,
        vocab: Tokenizer,
        projector: Projector | None,
        messages: Iterable[Mapping[str, Any]],
        *,
        tools: Iterable[Mapping[str, Any]] | None = None,
        template: str | None = None,
        template_vars: Mapping[str, Any] | None = None,
    ) -> None:
        self._vocab, self._projector = vocab, projector
        self._shield: Shield[Image] = Shield(vocab)
        tools = [] if tools is None else checks.items("tools", tools)
        self._template = templates.compiled(_source(vocab, template, bool(tools)))
        if tools and "tools" not in self._template.variables:
            raise ValueError("this chat template has no place for tools, and would ignore them")

        given = checks.items("messages", messages)
        if not given:
            raise ValueError("messages is empty")
        self._messages = [self._message(f"message {i}", m) for i, m in enumerate(given)]

        if not isinstance(template_vars, Mapping | None):
            raise TypeError(f"template_vars must be a dict, not {type(template_vars).__name__}")
        if taken := {"messages", "tools"}.intersection(template_vars or ()):
            raise ValueError(f"template_vars cannot set {min(taken)}, which is chat()'s own")
        self._variables = {
            "add_generation_prompt": True,
            "tools": self._shield.protect(tools) or None,
            "documents": None,
            **{f"{name}_token": _name(vocab, vocab.named[name]) for name in ("bos", "eos", "pad")},
            **(template_vars or {}),
        }

    def whole(self) -> Prompt:
        return self._prompt(self._messages)

    def trimmed(self, limit: int) -> Prompt:
        """The most recent whole turns that fit `limit`, or else the last turn alone."""
        messages = self._messages
        roles = [message["role"] for message in messages]
        opening = next((i for i, role in enumerate(roles) if role not in _INSTRUCTIONS), len(roles))
        starts = [opening, *(i for i, role in enumerate(roles) if role == "user" and i > opening)]

        @functools.cache
        def from_turn(start: int) -> Prompt:
            kept = [m for m in messages[:start] if m["role"] in _INSTRUCTIONS]
            return self._prompt(kept + messages[start:])

        if from_turn(opening).n_cells <= limit:
            return from_turn(opening)
        first = bisect.bisect_left(starts[:-1], True, key=lambda s: from_turn(s).n_cells <= limit)
        return from_turn(starts[first])

    def _message(self, name: str, given: object) -> Message:
        if not isinstance(given, Mapping):
            raise TypeError(f"{name} must be a dict, not {type(given).__name__}")
        if "role" not in given or ("content" not in given and "tool_calls" not in given):
            raise ValueError(
                f"{name} needs a role and content, but has {', '.join(map(str, given))}"
            )
        # Clients write out unused fields as null, where templates test whether a field exists.
        message = {key: value for key, value in given.items() if value is not None}
        message["content"] = self._content(name, message.get("content", ""))
        # The assistant is trusted, since templates look for markers inside its text.
        if checks.text(f"the role of {name}", given["role"]) != "assistant":
            message = self._shield.protect(message)
        if self._template.wants_parts:
            message["content"] = [{"type": "text", "text": message["content"]}]
        return message

    def _content(self, name: str, content: object) -> str:
        if isinstance(content, str):
            return content
        texts = []
        for part in checks.items(f"the content of {name}", content):
            match part:
                case {"type": "text", "text": str(text)}:
                    texts.append(text)
                case {"type": "image" | "image_url"} if self._projector:
                    split = functools.partial(self._projector.split, images.pixels(part))
                    texts.append(self._shield.placeholder(functools.cache(split)))
                case {"type": "image" | "image_url"}:
                    raise ModelError(
                        f"{name} has an image, but the model was loaded without mmproj"
                    )
                case _:
                    raise ValueError(f"{name} has a part that is not text, image or image_url")
        return "".join(texts)

    def _render(self, messages: list[Message]) -> str:
        """OpenAI writes a call's arguments as JSON text. Most templates want them parsed."""
        parsed = [_with_parsed_arguments(message) for message in messages]
        if parsed != messages:
            with contextlib.suppress(ValueError, ModelError):
                return self._template.render({**self._variables, "messages": parsed})
        return self._template.render({**self._variables, "messages": messages})

    def _prompt(self, messages: list[Message]) -> Prompt:
        vocab, prompt = self._vocab, Prompt([])
        items = list(self._shield.tokenize(self._render(messages), self._template.source))
        if vocab.adds["bos"] and (bos := vocab.named["bos"]) is not None and items[:1] != [bos]:
            prompt.tokens.append(bos)
        for item in items:
            for part in [item] if isinstance(item, int) else item():
                if isinstance(part, int):
                    prompt.tokens.append(part)
                else:
                    prompt.images[len(prompt.tokens)] = part
                    prompt.tokens += [part.key] * part.n_positions
        if prompt.tokens and prompt.tokens[-1] < 0:
            raise ValueError("the prompt ends with an image, which gives no logits to go on from")
        prompt.n_lasting = functools.partial(self._n_lasting, messages, prompt.tokens)
        return prompt

    def _n_lasting(self, messages: list[Message], tokens: list[int]) -> int | None:
        next_turn = [self._message(role, {"role": role, "content": "x"}) for role in _NEXT_TURN]
        try:
            return common_prefix(tokens, self._prompt(messages + next_turn).tokens)
        except (ValueError, ModelError):  # the template wants another order of roles
            return None


def _source(vocab: Tokenizer, template: str | None, has_tools: bool) -> str:
    if template is not None:
        if not any(tag in checks.text("template", template) for tag in ("{{", "{%")):
            raise ValueError("template must be Jinja source, not a name or a path")
        return template
    metadata, key = vocab.weights.header.metadata, "tokenizer.chat_template"
    if source := (has_tools and metadata.get(f"{key}.tool_use")) or metadata.get(key):
        return str(source)
    raise ModelError("this model has no chat template: pass template=, or use generate()")


def _name(vocab: Tokenizer, token: int | None) -> str:
    return "" if token is None else vocab.name(token)


def _with_parsed_arguments(message: Message) -> Message:
    def parsed(call: Any) -> Any:
        match call:
            case {"function": {"arguments": str(text)} as function}:
                with contextlib.suppress(ValueError):
                    return {**call, "function": {**function, "arguments": json.loads(text)}}
        return call

    if "tool_calls" not in message:
        return message
    return {
        **message,
        "tool_calls": list(map(parsed, checks.items("tool_calls", message["tool_calls"]))),
    }
