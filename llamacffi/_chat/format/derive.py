"""Derives a template's reply format, as the generator derives declarations from a header."""

import functools
import re
from dataclasses import replace
from typing import Any

from llamacffi._chat.format import overrides, switch
from llamacffi._chat.format.calls import CallProbe, markers_of
from llamacffi._chat.format.model import (
    NAME,
    OWN_CALLS,
    Format,
    Thought,
    atoms,
    common_end,
    common_start,
    is_tag,
    words,
)
from llamacffi._chat.format.probe import CONTENT, QUESTION, REASON, Probe
from llamacffi._chat.template import Template

_CARRIERS = ("reasoning_content", "thinking", "reasoning", "thought", "parts", "blocks")
_OPENER = re.compile(r"(<[^<>/]*think[^<>]*>|<[^<>]+>think<[^<>]+>|\[THINK\])\s*\Z", re.I)


@functools.lru_cache(maxsize=16)
def format_of(template: Template) -> Format:
    return overrides.applied(_derive(Probe(template)), template.source)


def carrying(carrier: str, reasoning: str, content: str) -> dict[str, Any]:
    """The fields of an assistant's message that has a thought."""
    text = [{"type": "text", "text": content}] * bool(content)
    if carrier == "parts":
        return {"content": [{"type": "thinking", "thinking": reasoning}, *text]}
    if carrier == "blocks":
        blocks = [{"type": "thoughts", "text": reasoning}]
        return {"content": {"blocks": blocks + [part | {"type": "response"} for part in text]}}
    return {"content": content, carrier: reasoning}


def _derive(probe: Probe) -> Format:
    found = switch.derive(probe)
    probe.variables |= found.on
    prompt = probe.prompt()
    needs_reasoning = not probe.reply(content=CONTENT)
    if needs_reasoning:
        probe.defaults = {"reasoning_content": ""}
    before, is_shown, ending = probe.reply(content=CONTENT).partition(CONTENT)
    if not is_shown:
        return Format(switch=found)
    earlier = probe.reply({"role": "user", "content": "a"}, content=CONTENT).partition(CONTENT)[0]
    header = common_start(prompt, before, earlier or before)

    calls = CallProbe(probe)
    carrier, thinking = _thinking(probe, calls)
    thought, header = _thought(thinking, header, prompt, probe.template.source)

    def without_thought(text: str) -> str:
        text = text.removeprefix(header)
        for marker in (thought.open, thought.close + thought.bridge, thought.close):
            if words(text)[: len(words(marker))] == words(marker):
                text = _after_words(text, len(words(marker)))
        return text

    content_open = without_thought(before)
    if not content_open.strip() and before != header + content_open:
        content_open = ""  # that white space was the empty thought's

    def without_prefix(text: str) -> str:
        text = without_thought(text)
        if words(content_open) and text.startswith(content_open):  # an empty content
            text = text.removeprefix(content_open)
            text = text.removeprefix(common_start(text, ending))
        return text

    shape = calls.calls(without_prefix, ending) if calls.habits.renders_calls else None
    habits = replace(
        calls.with_habits({carrier: REASON}),
        reasoning=carrier,
        needs_reasoning=needs_reasoning,
        has_developer=_has_developer(probe),
        unescaped=calls.unescaped() if shape and shape.syntax == "python" else "",
    )
    if not shape:
        habits = replace(habits, renders_calls=False, knows_calls=False)
    lead = (shape or OWN_CALLS).first.lstrip()
    content_close = ""
    if shape:
        after = calls.render({}, content=CONTENT).partition(CONTENT)[2].partition(NAME)
        if after[1] and after[0].endswith(start := lead.partition(NAME)[0]):
            content_close = after[0].removesuffix(start).removesuffix(" ")
    if thought.is_native and REASON in thinking:
        rest = thinking.partition(REASON)[2].removeprefix(thought.close)
        if CONTENT in rest:
            bridge = rest.partition(CONTENT)[0].removesuffix(content_open)
        else:
            bridge = rest.partition(NAME)[0]
            bridge = bridge.removesuffix(common_end(bridge, lead.partition(NAME)[0]))
        thought = replace(thought, bridge=bridge)
    thought = replace(thought, is_prompted=prompt.rstrip().endswith(thought.open.strip()))
    beside_calls = calls.render({}, content=CONTENT).partition(CONTENT)
    other_open = without_thought(beside_calls[0])
    is_other = beside_calls[1] and words(content_open) and NAME not in other_open
    return Format(
        header=header,
        thought=thought,
        content_open=content_open,
        content_close=content_close,
        other_content_opens=(other_open,) if is_other and other_open != content_open else (),
        calls=shape or OWN_CALLS,
        ending=markers_of(ending),
        switch=found,
        habits=habits,
    )


def _thinking(probe: Probe, calls: CallProbe) -> tuple[str, str]:
    """How a message carries its thought, and one that does. Some show it only beside calls."""
    for carrier in _CARRIERS:
        texts = [probe.reply(**carrying(carrier, REASON, CONTENT))]
        if calls.habits.renders_calls:
            texts.append(calls.render({}, **carrying(carrier, REASON, "")))
        for text in texts:
            if REASON in text and not re.search(f"""['"]{REASON}""", text):  # not a list's repr
                return carrier, text
    return _CARRIERS[0], ""


def _thought(thinking: str, header: str, prompt: str, source: str) -> tuple[Thought, str]:
    """Also gives the header, which loses the thought's opening if it had that in it."""
    before, is_shown, after = thinking.partition(REASON)
    if not is_shown:  # templates that drop earlier thoughts still name their tags
        if opener := _OPENER.search(prompt):
            close = "\n" * opener[0].endswith("\n") + opener[1].replace("<", "</")
            return Thought(opener[0], close, "\n\n"), header[: opener.start()]
        return Thought(is_native="</think>" in source), header
    opener = _OPENER.search(before)
    opening = max(before.removeprefix(header), opener[0] if opener else "", key=len)
    if not opening.strip():  # only the prompt has it
        before, opening = prompt, prompt.removeprefix(header)
    tags = [index for index, atom in enumerate(atoms(after)) if is_tag(atom)]
    if not (opening.strip() and tags):
        return Thought(is_native=False), header
    end = tags[0] + 1
    if atoms(after)[end : end + 2] == list(words(opening)[1:]):
        end += 2  # a word and a separator name what is closed
    thought = Thought(opening, "".join(atoms(after)[:end]), roams="<|" in opening)
    return thought, header[: len(before) - len(opening)]


def _has_developer(probe: Probe) -> bool:
    messages = [{"role": "developer", "content": CONTENT}, QUESTION]
    return probe.template.names("developer") and CONTENT in probe.whole(messages)


def _after_words(text: str, count: int) -> str:
    rest = atoms(text)
    while count:
        count -= not rest.pop(0).isspace()
    return "".join(rest)
