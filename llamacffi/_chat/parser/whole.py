"""Parses a reply that is all there, as text with its markers spelt out."""

from collections.abc import Mapping
from typing import Any

from llamacffi._chat import assistant_message
from llamacffi._chat.format.definition import ChatFormat
from llamacffi._chat.parser.reply_parser import Part, ReplyParser
from llamacffi._chat.parser.start import (
    Start,
    format_after,
    may_have_opened_thought,
    start_after,
)
from llamacffi._grammar.json_schema.prepare import Schema


def parse(
    text: str, chat_format: ChatFormat, tools: Mapping[str, Schema] | None, prompt: str
) -> dict[str, Any]:
    chat_format = format_after(prompt, chat_format)
    parts = _parts(text, chat_format, start_after(prompt, chat_format), tools)
    if may_have_opened_thought(prompt, text, chat_format):
        closing = chat_format.thought.close.strip()
        calls = [part.call for part in parts if part.call and tools]
        if text.count(closing) > repr(calls).count(closing):  # not only in a call's arguments
            parts = _parts(text, chat_format, Start(in_thought=True), tools)
    ids = assistant_message.Ids(lambda: prompt.encode(errors="replace"))
    return assistant_message.message(
        "".join(part.text for part in parts if part.kind == "content"),
        "".join(part.text for part in parts if part.kind == "reasoning"),
        [
            assistant_message.ToolCall(ids.next(call.name, call.id), call.name, call.arguments)
            for call in (part.call for part in parts if part.call)
        ],
    )


def _parts(
    text: str, chat_format: ChatFormat, start: Start, tools: Mapping[str, Schema] | None
) -> list[Part]:
    parser = ReplyParser(chat_format, start, tools, {})
    return parser.feed(text) + parser.finish()
