"""The result of rewriting: the new text, and what changed, with offsets in both texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from ..annotation import Offsets


class Change(NamedTuple):
    """A request to replace the characters at `start:end` with `new`."""

    start: int
    end: int
    new: str
    source: Offsets | None = None


class Edit(NamedTuple):
    """One replaced word: `old` at `start:end` of the original is `new` at `new_start:new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int
    old: str
    new: str
    # The mention of the original that `new` was made from. None if it was made from none.
    source: Offsets | None


class Edits(list[Edit]):
    """The edits in the order of the text. They map any span of one text to the other."""

    # The offset in the original at which the rewritten text starts: a chunk's first character.
    offset = 0

    def to_original(self, start: int, end: int) -> Offsets:
        """Return the offsets in the original text of `start:end` in the rewritten text.

        Any part of a replacement maps to the whole of the word that it replaced.
        """
        fields = ("new_start", "new_end"), ("start", "end")
        return self._map_offsets(start, end, *fields, self.offset)

    def to_resolved(self, start: int, end: int) -> Offsets:
        """Return the offsets in the rewritten text of `start:end` in the original text."""
        if 0 <= start < self.offset:
            raise ValueError(f"start={start} precedes the chunk, which starts at {self.offset}.")
        fields = ("start", "end"), ("new_start", "new_end")
        return self._map_offsets(start, end, *fields, -self.offset)

    def _map_offsets(
        self,
        start: int,
        end: int,
        source_fields: tuple[str, str],
        target_fields: tuple[str, str],
        initial_shift: int,
    ) -> Offsets:
        if not 0 <= start <= end:
            raise ValueError(f"Offsets need 0 <= start <= end, but are {start} and {end}.")

        def map_offset(offset: int, edit_count: int, side: int) -> int:
            if not edit_count:
                return offset + initial_shift
            edit = self[edit_count - 1]
            distance = offset - getattr(edit, source_fields[1])
            return int(
                getattr(edit, target_fields[1]) + distance
                if distance >= 0
                else getattr(edit, target_fields[side])
            )

        key = attrgetter(source_fields[0])
        mapped_start = map_offset(start, bisect_right(self, start, key=key), 0)
        return mapped_start, map_offset(end, bisect_left(self, end, key=key), 1)


class Rewriting(NamedTuple):
    text: str
    edits: Edits


def apply_changes(text: str, changes: Iterable[Change], offset: int = 0) -> Rewriting:
    """Apply `changes`, which may be in any order and repeat, but not overlap, to `text`.

    `text` starts at `offset` of the original, to which the offsets of `changes` refer.
    """
    pieces = []
    edits = Edits()
    edits.offset = offset
    copied_end, shift = 0, -offset
    for _, (start, end, new, source) in sorted({c.start: c for c in changes}.items()):
        new_start, old = start + shift, text[start - offset : end - offset]
        edits.append(Edit(start, end, new_start, new_start + len(new), old, new, source))
        pieces += [text[copied_end : start - offset], new]
        shift += len(new) - len(old)
        copied_end = end - offset
    return Rewriting("".join(pieces) + text[copied_end:], edits)
