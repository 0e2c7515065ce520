"""The format of calls for a template that lists tools but renders no call.

Its model was trained on those very instructions, which often show an example.
"""

import re
from dataclasses import replace

from llamacffi._chat.format import tags
from llamacffi._chat.format.definition import NAME, OWN_CALLS, Calls
from llamacffi._chat.format.probe import NAMES

_JSON_EXAMPLE = re.compile(
    r"""(?P<bracket>\[\s*)?\{(?=[^{}]*["']name["']\s*:)"""
    r"""[^{}]*?["'](?P<key>arguments|parameters|args)["']\s*:"""
)
_PYTHON_EXAMPLE = re.compile(r"\[\w+\(\w+ ?=")
_FENCE = re.compile(r"```(json)?\s*\Z")


def calls_in(prompt: str, source: str) -> Calls:
    """`prompt` lists the probe's tools."""
    for example in _JSON_EXAMPLE.finditer(prompt):
        if not any(name in example[0] for name in NAMES):
            before = prompt[: example.start()]
            after = prompt[example.end() :]
            return _json_calls(before, example["bracket"] or "", example["key"], after, source)
    found = _PYTHON_EXAMPLE.search(prompt)
    if found:
        opening, closing = _markers(prompt[: found.start()], prompt[found.end() :], source)
        return Calls(f"{opening}[{NAME}", f", {NAME}", f"]{closing}", syntax="python", quote='"')
    # With no example, a call may come in any of the usual ways.
    opening = "<tool_call>"
    closing = "</tool_call>"
    for tag in tags.tags_in(prompt):
        if "call" in tag.lower() and not tags.is_closing(tag):
            opening = tag
            closing = tags.closing_of(tag, source) or ""
            break
    call = _object("arguments")
    return replace(
        OWN_CALLS,
        first=f"{opening}\n{call}",
        again=f"}}\n{closing}\n{opening}\n{call}",
        last=f"}}\n{closing}",
        other_firsts=(f"{opening} [ {call}", call, f"[ {call}"),
        other_agains=(f"}}, {call}",),
        other_lasts=("}", "} ]", f"}} ] {closing}"),
        is_loose=True,
        indents=True,
    )


def _json_calls(before: str, bracket: str, key: str, after: str, source: str) -> Calls:
    call = _object(key)
    opening, closing = _markers(before, after, source)
    if not bracket:
        again = f"}}{closing}\n{opening}{call}"
        return Calls(opening + call, again, f"}}{closing}")
    calls = Calls(f"{opening}[{call}", f"}}, {call}", f"}}]{closing}")
    if tags.last_tag(opening) and bracket == "[":
        return calls
    # An example that is laid out for reading does not say what white space the model writes.
    return replace(
        calls,
        first=f"{opening}[\n    {call}",
        again=f"}},\n    {call}",
        last=f"}}\n]{closing}",
        other_firsts=(f"[\n    {call}", f"```json\n[\n    {call}", f"```\n[\n    {call}"),
        other_lasts=("}\n]", "}\n]\n```"),
        is_loose=True,
        indents=True,
    )


def _markers(before: str, after: str, source: str) -> tuple[str, str]:
    """The tags or the code fence around an example, each with its white space."""
    fence = _FENCE.search(before)
    if fence:
        return fence[0], "\n```"
    tag = tags.last_tag(before)
    if not tag or tags.is_closing(tag):
        return "", ""
    opening = before[before.rindex(tag) :]
    closing = tags.closing_of(tag, source)
    return opening, opening.removeprefix(tag) + closing if closing and closing in after else ""


def _object(key: str) -> str:
    return f'{{"name": "{NAME}", "{key}": '
