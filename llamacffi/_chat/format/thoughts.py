"""Reads the markers of a thought off a template: its history, its prompt or its own wording."""

import re
from collections.abc import Iterator
from typing import Any

from llamacffi._chat.format import tags
from llamacffi._chat.format.call_format import CallProbe
from llamacffi._chat.format.definition import (
    ABOUT_REASONING,
    ReasoningToggle,
    Thought,
    atoms,
    is_tag,
    words,
)
from llamacffi._chat.format.probe import CONTENT, QUESTION, REASON, Probe

_CARRIERS = ("reasoning_content", "thinking", "reasoning", "thought", "parts", "blocks")
_OTHER_FIELDS = ("role", "content", "name", "tool_calls")
_NAMED_BY_A_WORD = re.compile(r"<[^<>]+>think<[^<>]+>\s*\Z")


def carrying(carrier: str, reasoning: str, content: str) -> dict[str, Any]:
    """The fields of an assistant's message that has a thought."""
    text = [{"type": "text", "text": content}] if content else []
    if carrier == "parts":
        return {"content": [{"type": "thinking", "thinking": reasoning}, *text]}
    if carrier == "blocks":
        blocks = [{"type": "thoughts", "text": reasoning}]
        return {"content": {"blocks": blocks + [part | {"type": "response"} for part in text]}}
    return {"content": content, carrier: reasoning}


def carrier_of(probe: Probe, calls: CallProbe) -> tuple[str, str]:
    """How a message carries its thought, and a reply with one. Some show it only beside calls."""

    def replies(carrier: str) -> Iterator[str]:
        yield probe.reply(**carrying(carrier, REASON, CONTENT))
        if calls.capabilities.renders_calls:
            yield calls.render({}, **carrying(carrier, REASON, ""))

    for carrier in _CARRIERS:
        for text in replies(carrier):
            if REASON in text and not re.search(f"""['"]{REASON}""", text):  # not a list's repr
                return carrier, text
    for field in sorted(probe.template.fields - {*_CARRIERS, *_OTHER_FIELDS}):
        for text in replies(field):
            if _enclosing(text, probe.template.source):
                return field, text
    return _CARRIERS[0], ""


def as_shown(reply: str, header: str, prompt: str, source: str) -> tuple[Thought, str]:
    """From a reply that has one. Also gives the header, less any opening that it had in it."""
    before, _, after = reply.partition(REASON)
    opening = max(before.removeprefix(header), _opening(before, after, source), key=len)
    if not opening.strip():  # only the prompt has it
        before = prompt
        opening = prompt.removeprefix(header)
    places = [index for index, atom in enumerate(atoms(after)) if is_tag(atom)]
    if not (opening.strip() and places):
        return Thought(is_native=False), header
    end = places[0] + 1
    if atoms(after)[end : end + 2] == list(words(opening)[1:]):
        end += 2  # a word and a separator name what is closed
    thought = Thought(opening, "".join(atoms(after)[:end]), "", is_anywhere="<|" in opening)
    return thought, header[: len(before) - len(opening)]


def as_implied(
    probe: Probe, toggle: ReasoningToggle, header: str, reply: str
) -> tuple[Thought, str]:
    """For a template that leaves out earlier thoughts. `reply` is one up to its content."""
    source = probe.template.source
    prompt = probe.prompt()
    empty = _empty_thought(probe.prompt(**toggle.off), source) or _empty_thought(reply, source)
    tag = tags.last_tag(prompt)
    if tag and (closing := tags.closing_of(tag, source)):
        start = prompt.rindex(tag)
        # History would show a tag that the answer itself came in.
        if start >= len(header) or ABOUT_REASONING.search(tag) or closing in reply:
            opening = prompt[start:]
            is_lined = opening.endswith("\n")
            close = f"\n{closing}" if is_lined else closing
            bridge = empty.bridge if empty and (empty.bridge or not is_lined) else "\n\n"
            return Thought(opening, close, bridge), header[:start]
    if empty:
        return empty, header
    instructions = probe.whole([QUESTION]) + probe.whole([QUESTION], tools=None)
    for closing in filter(tags.is_closing, tags.tags_in(source)):
        is_asked_for = closing in instructions and ABOUT_REASONING.search(closing)
        is_thought = closing == "</think>" or is_asked_for or _is_cut_at(closing, probe)
        if is_thought and (tag := _opening_of(closing, source)):
            return Thought(tag, f"\n{closing}"), header
    return Thought(is_native=False), header


def at_other_efforts(probe: Probe, toggle: ReasoningToggle, usual: Thought) -> tuple[Thought, ...]:
    found = {}
    for variables in toggle.efforts.values() if usual.is_prompted else ():
        prompt = probe.prompt(**variables)
        tag = tags.last_tag(prompt)
        if (
            tag
            and tag not in usual.open
            and (closing := tags.closing_of(tag, probe.template.source))
        ):
            padding = usual.close.removesuffix(usual.close.lstrip())
            opening = prompt[prompt.rindex(tag) :]
            found[tag] = Thought(opening, padding + closing, usual.bridge, is_prompted=True)
    return tuple(found.values())


def _enclosing(reply: str, source: str) -> bool:
    before, is_shown, after = reply.partition(REASON)
    tag = tags.last_tag(before)
    return bool(is_shown and tag and words(after)[:1] == (tags.closing_of(tag, source),))


def _opening(before: str, after: str, source: str) -> str:
    """The marker that `before` ends with, if it is plainly a thought's."""
    named = _NAMED_BY_A_WORD.search(before)
    if named:
        return named[0]
    tag = tags.last_tag(before)
    if tag and ("think" in tag.lower() or _enclosing(before + REASON + after, source)):
        return before[before.rindex(tag) :]
    return ""


def _empty_thought(text: str, source: str) -> Thought | None:
    """The thought with nothing in it that `text` ends with."""
    closing = tags.last_tag(text)
    before, _, bridge = text.rpartition(closing or "\0")
    opening = tags.last_tag(before)
    if not (opening and closing and tags.closing_of(opening, source) == closing):
        return None
    padding = "\n" if before.endswith("\n") else ""
    return Thought(opening + padding, padding + closing, bridge)


def _opening_of(closing: str, source: str) -> str | None:
    """A template that only cuts old thoughts off never spells their opening."""
    candidates = [*tags.tags_in(source), closing.replace("/", "", 1)]
    return next((tag for tag in candidates if tags.closing_of(tag, source) == closing), None)


def _is_cut_at(tag: str, probe: Probe) -> bool:
    """Whether the template drops what an earlier reply has before `tag`."""
    earlier = {"role": "assistant", "content": REASON + tag + CONTENT}
    text = probe.whole([QUESTION, earlier, QUESTION])
    return CONTENT in text and REASON not in text
