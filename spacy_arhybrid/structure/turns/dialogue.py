"""The types that describe a text's turns and fields."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from ...annotation.mentions import Offsets

_NAME_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Participant(NamedTuple):
    # Equal for all labels of one person in a text. Empty for the unnamed author of a message.
    name: str
    # The words that name the person, or None if the text has none.
    label: Offsets | None = None


class Turn(NamedTuple):
    """A range of text by one speaker. A message that is interrupted by quotes has several."""

    speaker: Participant
    # From `start` to `body_start` are the label and its markup, or a message's headers.
    start: int
    body_start: int
    end: int
    # Whom a message states that it is for: its "To:" line, or the other side of a quoted reply.
    recipients: tuple[Participant, ...] = ()
    is_message: bool = False


class Field(NamedTuple):
    """A line such as "Patient: Lena Okafor" or "Note: …", whose label is no speaker."""

    start: int
    label: Offsets
    value: Offsets


class Dialogue(NamedTuple):
    """Turns and fields, each in text order. No two turns overlap, but a turn may hold fields."""

    turns: Sequence[Turn] = ()
    fields: Sequence[Field] = ()

    def get_turn_index(self, offset: int) -> int:
        """Return the index of the turn that holds the character at `offset`, or -1."""
        index = bisect_right(self.turns, offset, key=attrgetter("start")) - 1
        return index if index >= 0 and offset < self.turns[index].end else -1


@lru_cache(1024)
def split_name(name: str) -> tuple[str, ...]:
    """Return the case-folded words of `name`, which may be an id: "AnnaBerg" or "anna_berg"."""
    return tuple(_NAME_WORD.findall(_CAMEL_CASE_BOUNDARY.sub(" ", name).casefold()))


def overlay_turns(outer: Sequence[Turn], inner: Sequence[Turn]) -> list[Turn]:
    """Return `inner`, and the parts of `outer` that it does not cover, in text order."""
    turns = list(inner)
    for turn in outer:
        start, index = turn.start, bisect_right(inner, turn.start, key=attrgetter("end"))
        while start < turn.end:
            is_last = index == len(inner)
            end = turn.end if is_last else min(inner[index].start, turn.end)
            if start < end:
                body_start = min(max(start, turn.body_start), end)
                turns.append(turn._replace(start=start, body_start=body_start, end=end))
            start, index = turn.end if is_last else inner[index].end, index + 1
    return sorted(turns, key=attrgetter("start"))
