"""Parses a reply that is all there, as text with its markers spelt out."""

from collections.abc import Mapping
from typing import Any

from llamacffi._chat import replies
from llamacffi._chat.format.model import Format
from llamacffi._chat.parsing.reply import Part, ReplyParser, Start, start_after
from llamacffi._grammar.json_schema.options import Schema


def parse(
    text: str, shape: Format, tools: Mapping[str, Schema] | None, prompt: str
) -> dict[str, Any]:
    start, thought = start_after(prompt, shape), shape.thought
    is_plain = thought.is_native and not (thought.roams or shape.content_open.strip())
    is_undecided = start == Start() and not prompt.rstrip().endswith(thought.close.strip())
    if (thought.is_prompted and is_undecided) or (is_plain and not prompt):
        before, is_closed, _ = text.partition(thought.close.strip())  # so the prompt opened it
        is_open = bool(is_closed) and thought.open.strip() not in before
        if is_open and tools:  # unless the marker is only in a call's arguments
            calls = [part.call for part in _parts(text, shape, Start(), tools) if part.call]
            is_open = text.count(is_closed) > repr(calls).count(is_closed)
        start = Start(is_open)
    parts = _parts(text, shape, start, tools)
    ids = replies.Ids(prompt.encode(errors="replace"))
    return replies.message(
        "".join(part.text for part in parts if part.kind == "content"),
        "".join(part.text for part in parts if part.kind == "reasoning"),
        [ids.call(*part.call) for part in parts if part.call],
    )


def _parts(
    text: str, shape: Format, start: Start, tools: Mapping[str, Schema] | None
) -> list[Part]:
    parser = ReplyParser(shape, start, tools, {})
    return parser.feed(text) + parser.finish()
