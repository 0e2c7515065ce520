"""What models write and their templates do not show. Keyed on markers, never on a model's name."""

from collections.abc import Callable
from dataclasses import replace

from llamacffi._chat.format.definition import ID, NAME, Calls, ChatFormat, Thought


def _harmony(found: ChatFormat) -> ChatFormat:
    """The recipient comes before or after the channel, with or without a type."""
    recipient = f" to=functions.{NAME}"
    firsts = tuple(
        f"{address}{kind}<|message|>"
        for channel in ("<|channel|>commentary", "<|channel|>analysis")
        for address in (recipient + channel, channel + recipient)
        for kind in (" <|constrain|>json", "<|constrain|>json", " json", "")
    )
    kinds = ("", f" {ID}", f" <|constrain|>{ID}")
    channels = ("final", "commentary")
    return replace(
        found,
        calls=replace(found.calls, other_firsts=firsts),
        other_content_opens=tuple(f"<|channel|>{c}{k}<|message|>" for c in channels for k in kinds),
        fillers=("<|channel|>commentary to=assistant", "<|end|>", "<|start|>assistant"),
    )


def _python_tag(found: ChatFormat) -> ChatFormat:
    """A bare JSON call may come after a marker, and may state its type."""
    first = found.calls.first
    if not first.startswith("{"):
        return found
    typed = '{"type": "function", ' + first[1:]
    firsts = (typed, f"<|python_tag|>{first}", f"<|python_tag|>{typed}")
    return replace(found, calls=replace(found.calls, other_firsts=firsts), fillers=("<|eom_id|>",))


def _ids_that_name_the_call(found: ChatFormat) -> ChatFormat:
    """A result names its call as the model wrote it."""
    form = found.capabilities.id_form or "functions.{name}:{index}"
    return replace(found, capabilities=replace(found.capabilities, id_form=form))


def _listed_for_python_calls(found: ChatFormat) -> ChatFormat:
    calls = Calls(
        f"<|tool_call_start|>[{NAME}", f", {NAME}", "]<|tool_call_end|>", syntax="python", quote='"'
    )
    return _unrendered(found, calls)


def _listed_for_json_calls(found: ChatFormat) -> ChatFormat:
    call = f'{{"name": "{NAME}", "arguments": '
    found = _unrendered(found, Calls(f"<|tool_call|>[{call}", f"}}, {call}", "}]"))
    return (
        replace(found, fillers=("<response>", "</response>")) if found.thought.is_native else found
    )


def _listed_for_tagged_calls(found: ChatFormat) -> ChatFormat:
    call = f'<toolcall> {{"name": "{NAME}", "arguments": '
    return _unrendered(found, Calls(call, f"}} </toolcall> {call}", "} </toolcall>", is_loose=True))


def _thought_in_prose(found: ChatFormat) -> ChatFormat:
    thought = Thought("Here is my thought process:\n", "\n\nHere is my response:", "\n")
    return replace(found, thought=thought)


def _unrendered(found: ChatFormat, calls: Calls) -> ChatFormat:
    """For a template that lists tools, but never renders a call."""
    if found.capabilities.renders_calls:
        return found
    calls = replace(calls, ending=found.ending)
    return replace(found, calls=calls, capabilities=replace(found.capabilities, knows_calls=True))


_OVERRIDES: dict[tuple[str, ...], Callable[[ChatFormat], ChatFormat]] = {
    ("<|channel|>", "to=", "functions."): _harmony,
    ("<|start_header_id|>", "ipython"): _python_tag,
    ("<|tool_call_argument_begin|>",): _ids_that_name_the_call,
    ("<|im_start|>", "List of tools: "): _listed_for_python_calls,
    ("<|start_of_role|>", "<|tool_call|>"): _listed_for_json_calls,
    ("<extra_id_1>", "<tool>"): _listed_for_tagged_calls,
    ("Here is my thought process:", "Here is my response:"): _thought_in_prose,
}


def applied(found: ChatFormat, source: str) -> ChatFormat:
    for markers, override in _OVERRIDES.items():
        if all(marker in source for marker in markers):
            found = override(found)
    return found
