"""Which messages `trim` drops.

Each drop makes the model read all that is kept again. So messages go in large blocks, whose ends
depend only on the conversation's start, and stay where they are as it grows.
"""

import bisect
import itertools
from collections.abc import Callable

from llamacffi._chat.messages import INSTRUCTIONS, Message

_BLOCK = 0.6  # of the limit
_LEAST_KEPT = 0.25  # of the limit, where a smaller block would keep more
_AT_FIRST = 64  # the search begins with one step for each so many tokens
# Blocks are measured roughly, so that what is dropped is never rendered.
_BYTES_PER_TOKEN = 4
_MARKERS = 6  # tokens of a message


def kept(messages: list[Message], start: int) -> list[Message]:
    """The instructions, the request that a tool loop at `start` serves, and all from there on."""
    asked = (index for index in reversed(range(start + 1)) if _role(messages, index) == "user")
    request = next(asked, None)
    earlier = enumerate(messages[:start])
    before = [own for index, own in earlier if own["role"] in INSTRUCTIONS or index == request]
    return before + messages[start:]


def start(messages: list[Message], length: Callable[[int], float], limit: int) -> int:
    """Where the kept part begins. `length` gives the prompt's tokens for such a place."""
    starts = _starts(messages)
    count = _n_fitting(starts, length, limit)
    if count == len(starts):
        return starts[0]
    offsets = list(itertools.accumulate(map(_rough_length, messages), initial=0.0))
    fitting = starts[-count:]
    previous = starts[-count - 1]
    block = max(_BLOCK * limit, 1)
    while block >= 1:
        end = (offsets[previous] // block + 1) * block
        chosen = next((index for index in fitting if offsets[index] >= end), None)
        if chosen is not None and _LEAST_KEPT * limit <= length(chosen) <= limit:
            return chosen
        block /= 2
    return fitting[0]


def _starts(messages: list[Message]) -> list[int]:
    """The places at which a turn begins, or a step of a tool loop."""
    roles = [message["role"] for message in messages]
    opening = next((i for i, role in enumerate(roles) if role not in INSTRUCTIONS), len(roles))
    later = (
        index
        for index in range(opening + 1, len(roles))
        if roles[index] == "user" or roles[index - 1 : index + 1] == ["tool", "assistant"]
    )
    return [opening, *later]


def _n_fitting(starts: list[int], length: Callable[[int], float], limit: int) -> int:
    """How many of the last `starts` fit, and at least one. It searches from the end."""

    def overflows(count: int) -> bool:
        return length(starts[-count]) > limit

    high = min(len(starts), max(limit // _AT_FIRST, 1))
    while not overflows(high):
        if high == len(starts):
            return high
        high = min(len(starts), 2 * high)
    return max(bisect.bisect_left(range(1, high), True, key=overflows), 1)


def _role(messages: list[Message], index: int) -> str | None:
    return messages[index]["role"] if index < len(messages) else None


def _rough_length(message: Message) -> float:
    text = message["content"] + str(message.get("tool_calls") or "")
    return _MARKERS + len(text.encode(errors="replace")) / _BYTES_PER_TOKEN
