"""A text without white space, for aligning two spellings of it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache

from .document import Offsets
from .escapes import BRACKET_ESCAPES

# A Penn Treebank bracket, or a character with its accents.
_UNIT = re.compile("|".join([*BRACKET_ESCAPES, r"\S[\u0300-\u036f]*"]), re.IGNORECASE)
_CANONICAL_FORMS = {
    **dict.fromkeys("`‘’", "'"),
    **dict.fromkeys('"“”', "''"),
    **BRACKET_ESCAPES,
    # One side may keep the escapes "/." and "\/".
    **dict.fromkeys("/\\", ""),
    "–": "-",
    "—": "--",
    "…": "...",
}


def remove_whitespace(text: str) -> str:
    """Return the text without its white space."""
    return "".join(text.split())


@lru_cache(maxsize=4096)
def _normalize_unit(unit: str) -> str:
    unit = unicodedata.normalize("NFD", unit.lower())
    return _CANONICAL_FORMS.get(unit, unit)


class NormalizedText:
    """A text's non-space characters, with their offsets.

    `loose` normalizes letter case, the Unicode composition of accents, and the spellings of
    quotation marks, dashes and brackets.
    """

    def __init__(self, text: str, *, loose: bool = False) -> None:
        self._text, self._loose = text, loose

    @cached_property
    def characters(self) -> str:
        if self._loose:
            return "".join(map(_normalize_unit, _UNIT.findall(self._text)))
        return remove_whitespace(self._text)

    @cached_property
    def _bounds(self) -> tuple[list[int], list[int]]:
        """The start and end offsets of the unit that each character comes from."""
        if not self._loose:
            starts = [
                index for index, character in enumerate(self._text) if not character.isspace()
            ]
            return starts, [start + 1 for start in starts]
        units = [unit for unit in _UNIT.finditer(self._text) for _ in _normalize_unit(unit[0])]
        return [unit.start() for unit in units], [unit.end() for unit in units]

    def get_start(self, index: int) -> int:
        return self._bounds[0][index]

    def map_span_to(self, other: NormalizedText, offsets: Offsets) -> Offsets:
        """Return the span in `other` with the same characters, or (0, 0) if there are none."""
        starts, ends = self._bounds
        first, stop = bisect_right(ends, offsets[0]), bisect_left(starts, offsets[1])
        return (other.get_start(first), other._bounds[1][stop - 1]) if first < stop else (0, 0)
