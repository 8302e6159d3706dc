"""Substitutions in a text, and the mapping of offsets between the result and its source."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntFlag
from typing import NamedTuple, Self

import numpy as np

from ..annotation import Offsets
from ..arrays import Bools, Ints


class Flag(IntFlag):
    """The properties of a character of the source."""

    # A substitution removed or replaced it.
    CHANGED = 1
    # It degrades the parse of its sentence.
    NEEDS_PARSE = 2
    # It is part of code, a formula or a URL, and so heads no mention.
    LITERAL = 4
    READ_ONLY = 8


class Substitution(NamedTuple):
    """Replaces the characters `start:end` with `text`. If `text` is None, it only sets `flags`."""

    start: int
    end: int
    text: str | None = ""
    flags: Flag = Flag.NEEDS_PARSE


@dataclass(frozen=True, eq=False)
class MappedText:
    """A text that was derived from a source text."""

    text: str
    # For each character of `text`, the source range that it stands for. Both columns are sorted.
    starts: Ints
    ends: Ints
    # The `Flag` bits of each character of the source, and one more row for its end.
    flags: Ints
    # The source's spelling of each character that it escapes: {"&": "&amp;"}.
    escapes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_source(cls, source: str, escapes: dict[str, str] | None = None) -> Self:
        starts = np.arange(len(source), dtype=np.int32)
        return cls(source, starts, starts + 1, np.zeros(len(source) + 1, np.uint8), escapes or {})

    def substitute(self, substitutions: Iterable[Substitution]) -> Self:
        """Apply `substitutions`, whose offsets are in `text`. Nested ones are ignored."""
        source_end = len(self.flags) - 1
        old_starts = np.append(self.starts, np.int32(source_end))
        flags, pieces, starts, ends, copied_end = self.flags.copy(), [], [], [], 0
        for start, end, text, new_flags in remove_overlaps(substitutions):
            low = old_starts[start]
            high = self.ends[end - 1] if end > start else low
            flags[low : max(high, low + 1)] |= new_flags.value
            if text is None:
                continue
            flags[low:high] |= Flag.CHANGED.value
            pieces += [self.text[copied_end:start], text]
            starts += [self.starts[copied_end:start], low.repeat(len(text))]
            ends += [self.ends[copied_end:start], high.repeat(len(text))]
            copied_end = end
        return type(self)(
            "".join(pieces) + self.text[copied_end:],
            np.concatenate([*starts, self.starts[copied_end:]]),
            np.maximum.accumulate(np.concatenate([*ends, self.ends[copied_end:]])),
            flags,
            self.escapes,
        )

    def map_to_source(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Return the source ranges of the non-empty ranges `starts:ends` of `text`."""
        return self.starts[starts], self.ends[ends - 1]

    def map_from_source(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Return the ranges of `text` for source ranges. One that was removed has end <= start."""
        # With another dtype, `searchsorted` would convert the whole column on each call.
        starts, ends = starts.astype(np.int32), ends.astype(np.int32)
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends)

    def mark_ranges(self, flag: Flag, starts: Ints, ends: Ints) -> Bools:
        """Return whether each source range `starts:ends` has a character with `flag`."""
        flagged = (self.flags & flag.value).nonzero()[0]
        return flagged.searchsorted(starts) < flagged.searchsorted(ends)

    def is_editable(self, offsets: Offsets) -> bool:
        """Return whether replacing `offsets` of `text` leaves all markup of the source intact."""
        starts, ends = self.starts[slice(*offsets)], self.ends[slice(*offsets)]
        is_protected = self.flags[starts[0] : ends[-1]] & (Flag.LITERAL | Flag.READ_ONLY).value
        return not is_protected.any() and bool((starts[1:] <= ends[:-1]).all())


def remove_overlaps(substitutions: Iterable[Substitution]) -> list[Substitution]:
    """Return `substitutions` in text order, without those that start inside an earlier one."""
    kept, position = [], 0
    for item in sorted(substitutions, key=lambda s: (s.start, s.end > s.start, -s.end)):
        if item.start >= position:
            kept.append(item)
            position = position if item.text is None else item.end
    return kept
