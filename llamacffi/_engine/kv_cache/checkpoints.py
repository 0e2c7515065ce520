"""Checkpoint positions: where later prompts are likely to differ from this one."""

import bisect
import sys
from collections.abc import Sequence
from typing import NamedTuple

BLOCK = 64  # tokens

_SHORTEST = 8  # tokens that are worth a checkpoint
_REPLY_HEADER = 64  # at most this many tokens come between a chat's last turn and the reply
_NEAREST = 64
_SPACING = 4


class CheckpointPositions(NamedTuple):
    positions: Sequence[int] = ()
    # A prompt that shares this much is the same conversation, with another reply.
    reply_start: int = sys.maxsize
    last: int = 0  # the position of the prompt's last token
    # If these are set, only whole blocks and turns are reused, so that no hit confirms one token.
    turn_ends: Sequence[int] | None = None

    def round_down(self, length: int) -> int:
        """The part of `length` tokens in common with another prompt that may be reused."""
        if self.turn_ends is None:
            return length
        n_turns = bisect.bisect_right(self.turn_ends, length)
        return max(length - length % BLOCK, self.turn_ends[n_turns - 1] if n_turns else 0)

    def opens_reply(self, position: int) -> bool:
        """Whether no more than a template's header lies between a turn's end and `position`."""
        return any(0 <= position - end <= _REPLY_HEADER for end in self.turn_ends or ())


NOWHERE = CheckpointPositions()


def of_prompt(
    length: int, turn_ends: Sequence[int], n_lasting: int | None = None, *, in_blocks: bool = False
) -> CheckpointPositions:
    """The positions are, for the prompts that each serves:

    - before the last token: the same prompt again, whose last logits are needed;
    - `n_lasting`, or else the end of the last turn: the next turn, in which a template may
      rewrite the reply's opening;
    - the end of the first turn: other chats with this system message;
    - positions ever further from the end: another question about the same document.
    """
    last = length - 1
    turns = [end for end in turn_ends if end <= last]
    last_turn_end = turns[-1] if turns and last - turns[-1] <= _REPLY_HEADER else last
    reply_start = min(n_lasting or last_turn_end, last)
    positions = {last, reply_start, *turns[:1]}
    distance = _NEAREST
    while (position := reply_start - distance) >= _NEAREST:
        positions.add(position - position % BLOCK if in_blocks else position)
        distance *= _SPACING
    worthwhile = sorted(position for position in positions if position >= _SHORTEST)
    return CheckpointPositions(
        worthwhile, max(reply_start, _SHORTEST), last, turn_ends if in_blocks else None
    )


def after(length: int, n_new: int) -> CheckpointPositions:
    """For `length` tokens that others will go on from, of which the last `n_new` are new."""
    return CheckpointPositions([length] if n_new >= _SHORTEST else [])
