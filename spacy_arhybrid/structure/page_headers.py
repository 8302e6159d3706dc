"""Finds the headers, footers and page numbers that extraction from a PDF leaves between pages.

A repeated line may also be a speaker's name, a heading or a refrain, so repetition is not enough.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from .separators import LINE_BREAK, PARAGRAPH_BREAK
from .substitutions import Substitution

_MAX_LINE_LENGTH = 100
_MIN_BODY_LINE_WORDS = 4
_LINE = re.compile(r"\S[^\n\f]*")
_DIGITS = re.compile(r"\d+")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_NUMBER = re.compile(r"\d{1,4}(?: ?(?:of|/) ?\d{1,4})?")
_PAGE_NUMBER = re.compile(r"(?i)\W*page \d+(?: ?(?:of|/) ?\d+)?\W*|[-–—] ?\d+ ?[-–—]")
_HEADER_TERM = re.compile(
    r"""(?ix) © | [ ]\|[ ] | \b (?: page[ ]\d | vol\.[ ]?\d
    | (?:confidential|copyright|draft|journal|proceedings|report|handbook|manual)\b )"""
)
_BODY_LINE_START = re.compile(r"""[#>*•"“<\[]|-[ ]\D|[\w ]{1,30}:(?:[ ]|\d\d)""")
_SENTENCE_END = re.compile(r"""[,;:!?"”]\Z|[a-z]{4}\.\Z""")


class _Lines:
    """The lines of a text that are not blank."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.texts: list[str] = list(map(str.rstrip, _LINE.findall(text)))

    @cached_property
    def gaps(self) -> list[tuple[int, int]]:
        """The offsets of the whitespace before each line, and after the last one."""
        starts = [match.start() for match in _LINE.finditer(self._text)]
        ends = [start + len(line) for start, line in zip(starts, self.texts, strict=True)]
        return list(zip([0, *ends], [*starts, len(self._text)], strict=True))

    def is_at_page_break(self, index: int) -> bool:
        neighbors = self.texts[max(index - 1, 0) : index + 2]
        has_form_feed = self._text.find("\f", self.gaps[index][0], self.gaps[index + 1][1]) >= 0
        return has_form_feed or any(map(_PAGE_NUMBER.fullmatch, neighbors))

    def is_inside_sentence(self, index: int) -> bool:
        """Return whether the line, with any page number next to it, interrupts a sentence."""
        before = index - 1 - self.is_number(index - 1)
        after = index + 1 + self.is_number(index + 1)
        if before < 0 or not self.is_continuation(after):
            return False
        words = self.texts[before].split()
        return len(words) >= _MIN_BODY_LINE_WORDS and words[-1].rstrip(",-").isalpha()

    def is_number(self, index: int) -> bool:
        return 0 <= index < len(self.texts) and _NUMBER.fullmatch(self.texts[index]) is not None

    def is_continuation(self, index: int) -> bool:
        return index < len(self.texts) and self.texts[index][0].islower()


def find_page_headers(text: str) -> Iterator[Substitution]:
    """Remove each run of headers, footers and page numbers, with the whitespace around it."""
    if "\n" not in text and "\f" not in text:
        return
    lines = _Lines(text)
    # The short lines that are equal except for their numbers.
    groups = defaultdict(list)
    for index, line in enumerate(lines.texts):
        if len(line) <= _MAX_LINE_LENGTH and not _is_body_line(line):
            groups[" ".join(_DIGITS.sub("0", line).split())].append(index)
    if not groups:
        return
    is_header = [False] * len(lines.texts)
    for indices in groups.values():
        line = lines.texts[indices[0]]
        if _PAGE_NUMBER.fullmatch(line) or (len(indices) > 1 and _is_header(lines, indices)):
            for index in indices:
                is_header[index] = True
    if not any(is_header) and "0" not in groups:
        return

    def is_removed(index: int) -> bool:
        if lines.is_number(index):
            is_by_header = any(is_header[max(index - 1, 0) : index + 2])
            return is_by_header or lines.is_at_page_break(index) or lines.is_inside_sentence(index)
        return is_header[index]

    for is_run_removed, run in groupby(range(len(is_header)), is_removed):
        if is_run_removed:
            indices = list(run)
            start, end = lines.gaps[indices[0]][0], lines.gaps[indices[-1] + 1][1]
            separator = LINE_BREAK if lines.is_continuation(indices[-1] + 1) else PARAGRAPH_BREAK
            yield Substitution(start, end, separator if start > 0 and end < len(text) else "")


def _is_body_line(line: str) -> bool:
    """Return whether `line` is a sentence, a turn, a field, a list item or a marked heading."""
    return bool(_SENTENCE_END.search(line[-5:]) or _BODY_LINE_START.match(line))


def _is_header(lines: _Lines, indices: list[int]) -> bool:
    """Return whether the repeated line at `indices` is a header or a footer."""
    line = lines.texts[indices[0]]
    words = _LONG_WORD.findall(line)
    if not words or 2 * sum(word[0].isupper() for word in words) < len(words):
        return False
    if len(words) == 1:
        # "Chapter 2" may start a page too.
        return line.isalpha() and all(map(lines.is_at_page_break, indices[1:]))
    if _HEADER_TERM.search(line) or (len(words) > 2 and indices[0] == 0):
        return True
    return any(
        lines.is_at_page_break(index)
        or lines.is_inside_sentence(index)
        or (len(words) > 2 and (lines.is_number(index - 1) or lines.is_number(index + 1)))
        for index in indices
    )
