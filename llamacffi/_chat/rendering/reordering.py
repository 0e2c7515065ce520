"""Brings any order of roles into one that the template takes, and keeps every text."""

import itertools

from llamacffi._chat.format.definition import TemplateCapabilities
from llamacffi._chat.messages import INSTRUCTIONS, Message
from llamacffi._chat.rendering import history, wording
from llamacffi._chat.rendering.role_orders import END, START, Turns, kind_of

_FILLER = "..."  # of a turn that has to be there; some templates refuse an empty one


def ordered(
    messages: list[Message], turns: Turns, capabilities: TemplateCapabilities, *, opens_reply: bool
) -> list[Message]:
    """The messages in an order that the template takes.

    Only what it would refuse or drop is changed.
    """
    if not capabilities.has_developer:
        messages = [m | {"role": "system"} if m["role"] == "developer" else m for m in messages]
    messages = _with_results_placed(history.with_ids(messages, capabilities), turns, capabilities)
    messages = history.with_calls_apart(messages, capabilities)
    messages = _alternating(_with_instructions_placed(messages, turns), turns)
    last = kind_of(messages[-1])
    if opens_reply and last in ("A", "C") and not turns.takes(last, END):
        return _alternating([*messages, _filler("user")], turns)
    return messages


def _with_results_placed(
    messages: list[Message], turns: Turns, capabilities: TemplateCapabilities
) -> list[Message]:
    """A result that the template has no place for is reported by the user."""
    result: list[Message] = []
    call_ids: list[str] = []  # of the message before the results
    for is_result, group in itertools.groupby(messages, lambda message: message["role"] == "tool"):
        if not is_result:
            result += group
            call_ids = [call["id"] for call in result[-1].get("tool_calls", ())]
            continue
        reported = []
        for message in group:
            has_call = message.get("tool_call_id") in call_ids
            if capabilities.knows_calls and turns.takes("C" if has_call else "U", "T"):
                result.append(message)
            else:
                reported.append(message)
        if reported:
            result.append({"role": "user", "content": wording.of_results(reported)})
    return result


def _with_instructions_placed(messages: list[Message], turns: Turns) -> list[Message]:
    """One that cannot stay joins the one before it, or else a user's turn beside it."""
    groups: list[list[Message]] = []
    was_moved = False
    for message in messages:
        kind = kind_of(message)
        before = kind_of(groups[-1][-1]) if groups else START
        is_moved = False
        if message["role"] in INSTRUCTIONS and kind and before:
            if before == START:
                is_moved = not turns.takes_instruction(kind, kind_of(messages[-1]) or "U")
            elif not turns.takes(before, kind):
                if before in "SD":
                    groups[-1].append(message | {"role": groups[-1][0]["role"]})
                    continue
                is_moved = True
        if is_moved:
            message = message | {"role": "user"}
        if (is_moved or was_moved) and before == "U" and message["role"] == "user":
            groups[-1].append(message)
        else:
            groups.append([message])
        was_moved = is_moved
    return list(map(_merged, groups))


def _alternating(messages: list[Message], turns: Turns) -> list[Message]:
    """Neighbours that cannot follow one another are merged, or get a turn between them."""
    groups: list[list[Message]] = []
    for message in messages:
        kind = kind_of(message)
        before = kind_of(groups[-1][-1]) if groups else START
        if kind and before and kind not in "SD" and not turns.takes(before, kind):
            if kind == before and kind != "C":
                groups[-1].append(message)
                continue
            if kind == "U" and before in "CT":
                groups.append([_filler("assistant")])
            elif kind in "AC" and before != "U":
                groups.append([_filler("user")])
        groups.append([message])
    return list(map(_merged, groups))


def _merged(group: list[Message]) -> Message:
    if len(group) == 1:
        return group[0]
    merged = {field: value for message in group for field, value in message.items()}
    for field in merged.keys() & {"content", "reasoning_content"}:
        merged[field] = "\n\n".join(filter(None, (message.get(field) for message in group)))
    return merged


def _filler(role: str) -> Message:
    return {"role": role, "content": _FILLER}
