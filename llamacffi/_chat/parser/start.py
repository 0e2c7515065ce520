"""Where a prompt leaves its reply. Whether a thought is open is decided here alone."""

from dataclasses import replace
from typing import NamedTuple

from llamacffi._chat.format.definition import ChatFormat, is_tag, words


class Start(NamedTuple):
    in_thought: bool = False
    is_midway: bool = False  # through a text, so that white space is not a marker's padding


def ends_with(prompt: str, marker: str) -> bool:
    return bool(marker.strip()) and prompt.rstrip().endswith(marker.strip())


def format_after(prompt: str, chat_format: ChatFormat) -> ChatFormat:
    """With the markers of the thought that `prompt` opens, where a template has several."""
    for thought in chat_format.other_thoughts:
        if ends_with(prompt, thought.open):
            return replace(chat_format, thought=thought)
    return chat_format


def start_after(prompt: str, chat_format: ChatFormat, *, is_new_turn: bool = False) -> Start:
    """The parser's state at the end of a prompt, of which the end suffices.

    Unless `is_new_turn` is set, the prompt may hold the start of the reply.
    """
    thought = chat_format.thought
    if is_new_turn:
        return Start(in_thought=ends_with(prompt, thought.open))
    turn = prompt.rpartition(chat_format.header.strip() or "\0")[2]
    for tag in filter(is_tag, words(chat_format.ending)[-1:]):
        turn = turn.rpartition(tag)[2]
    in_thought = turn.rfind(thought.open.strip()) > turn.rfind(thought.close.strip())
    markers = (
        chat_format.header,
        thought.open,
        thought.close,
        thought.bridge,
        chat_format.content_open,
    )
    is_fresh = any(ends_with(prompt, marker) for marker in markers)
    is_fresh = is_fresh or chat_format.header.rstrip().endswith(prompt.rstrip())
    return Start(in_thought, bool(turn.strip()) and not is_fresh and not is_tag(words(turn)[-1]))


def may_have_opened_thought(prompt: str, reply: str, chat_format: ChatFormat) -> bool:
    """Whether `prompt` does not say where it left a `reply` that closes a thought unopened."""
    thought = chat_format.thought
    if prompt:
        is_undecided = start_after(prompt, chat_format) == Start() and not ends_with(
            prompt, thought.close
        )
        is_possible = thought.is_prompted and is_undecided
    else:
        is_plain = thought.is_native and not (
            thought.is_anywhere or chat_format.content_open.strip()
        )
        is_possible = thought.is_prompted or is_plain
    before, closing, _ = reply.partition(thought.close.strip())
    return is_possible and bool(closing) and thought.open.strip() not in before
