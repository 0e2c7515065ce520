"""Derives a template's reply format, as the generator derives declarations from a header."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from llamacffi._chat.format import instructions, overrides, reasoning_toggle, thoughts
from llamacffi._chat.format.call_format import CallProbe, markers_of
from llamacffi._chat.format.definition import (
    NAME,
    OWN_CALLS,
    ChatFormat,
    TemplateCapabilities,
    atoms,
    common_end,
    common_start,
    words,
)
from llamacffi._chat.format.probe import (
    CONTENT,
    NAMES,
    OTHER_QUESTION,
    QUESTION,
    REASON,
    VALUE,
    Probe,
)
from llamacffi._chat.template.jinja import Template

# The variables in which templates take a response's schema.
SCHEMA_FORMS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "bare": lambda schema: {"response_format": schema},
    "cohere": lambda schema: {"response_format": {"type": "json_object", "schema": schema}},
    "openai": lambda schema: {
        "response_format": {"type": "json_schema", "json_schema": {"schema": schema}}
    },
}
_RESULT_ROLES = ("tool", "tool_response", "ipython", "function", "observation")


@functools.lru_cache(maxsize=16)
def format_of(template: Template) -> ChatFormat:
    return overrides.applied(_derive(Probe(template)), template.source)


def _derive(probe: Probe) -> ChatFormat:
    found = reasoning_toggle.derive(probe)
    probe.variables |= found.on
    prompt = probe.prompt()
    needs_reasoning = not probe.reply(content=CONTENT)
    if needs_reasoning:
        probe.defaults = {"reasoning_content": ""}
    before, is_shown, ending = probe.reply(content=CONTENT).partition(CONTENT)
    if not is_shown:
        return ChatFormat(
            toggle=found, capabilities=TemplateCapabilities(lists_tools=_lists_tools(probe))
        )
    earlier = probe.reply(OTHER_QUESTION, content=CONTENT).partition(CONTENT)[0]
    header = common_start(prompt, before, earlier or before)

    calls = CallProbe(probe)
    carrier, thinking = thoughts.carrier_of(probe, calls)
    if thinking:
        thought, header = thoughts.as_shown(thinking, header, prompt, probe.template.source)
    else:
        thought, header = thoughts.as_implied(probe, found, header, before)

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

    chat_format = calls.calls(without_prefix, ending) if calls.capabilities.renders_calls else None
    capabilities = replace(
        calls.with_capabilities({carrier: REASON}),
        reasoning=carrier,
        needs_reasoning=needs_reasoning,
        has_developer=_has_developer(probe),
        # Our own wording is better than calls that we cannot read.
        lists_tools=_lists_tools(probe)
        and bool(chat_format or not calls.capabilities.prints_calls),
        schema_form=_schema_form(probe),
        unescaped=calls.unescaped() if chat_format and chat_format.syntax == "python" else "",
    )
    if not chat_format:
        capabilities = replace(
            capabilities, renders_calls=False, knows_calls=capabilities.lists_tools, id_form=None
        )
    lead = (chat_format or OWN_CALLS).first.lstrip()
    content_close = ""
    if chat_format:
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
    if not chat_format and capabilities.lists_tools:
        chat_format = instructions.calls_in(probe.whole([QUESTION]), probe.template.source)
        chat_format = replace(chat_format, ending=markers_of(ending))
        capabilities = replace(capabilities, result_role=_result_role(probe))
    return ChatFormat(
        header=header,
        thought=thought,
        other_thoughts=thoughts.at_other_efforts(probe, found, thought),
        content_open=content_open,
        content_close=content_close,
        other_content_opens=(other_open,) if is_other and other_open != content_open else (),
        calls=chat_format or OWN_CALLS,
        ending=markers_of(ending),
        toggle=found,
        capabilities=capabilities,
    )


def _lists_tools(probe: Probe) -> bool:
    return all(name in probe.whole([QUESTION]) for name in NAMES)


def _schema_form(probe: Probe) -> str | None:
    schema = {"type": "object", "properties": {VALUE: {"type": "string"}}}
    forms = SCHEMA_FORMS if "response_format" in probe.template.inputs else {}
    shown = (name for name in forms if VALUE in probe.whole([QUESTION], **forms[name](schema)))
    return next(shown, None)


def _result_role(probe: Probe) -> str:
    """For a template that renders no call."""
    for role in _RESULT_ROLES:
        if VALUE in probe.reply({"role": role, "content": VALUE}, content=CONTENT):
            return role
    return "tool"


def _has_developer(probe: Probe) -> bool:
    messages = [{"role": "developer", "content": CONTENT}, QUESTION]
    return probe.template.names("developer") and CONTENT in probe.whole(messages)


def _after_words(text: str, count: int) -> str:
    rest = atoms(text)
    while count:
        count -= not rest.pop(0).isspace()
    return "".join(rest)
