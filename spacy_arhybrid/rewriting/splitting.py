"""Splits a Doc into chunks with a maximum number of words."""

import re
from enum import IntEnum

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation.text import get_text
from ..arrays import Bools, Ints, build_mask
from ..structure.markup import SYNTAX_KEY, find_markup

_HEADING = r"(?m)^(?=#{1,6}[ \t]|[ \t]*<[hH][1-6][\s>])"
_HEADING_START, _HEADING_LINE = re.compile(_HEADING), re.compile(rf"{_HEADING}.{{,200}}$")
_LINE_BREAK, _BLANK_LINE = re.compile(r"\n"), re.compile(r"\n[ \t\r]*\n")
_TABLE_DELIMITER_ROW = re.compile(r"(?m)^(?=\|[ :]*-)")
_SENTENCE_END = re.compile(r"""[.!?…](?:["”’')\]*_]|</\w+>){,4}\s""")


class _Boundary(IntEnum):
    """What precedes a word. A chunk ends at the highest that its range of words has."""

    # Inside a tag, a link's destination or a line of code.
    MARKUP = 0
    WORD = 1
    LINE = 2
    SENTENCE = 3
    PARAGRAPH = 4
    SECTION = 5


def split_chunks(doc: Doc, max_words: int) -> list[Span]:
    """Return consecutive spans of at most `max_words` words, which cover all but whitespace.

    Words are separated by whitespace. A chunk ends before a heading or a paragraph if it is at
    least half full there, or else after its last whole sentence. It ends inside a code block only
    if that does not fit in a chunk.
    """
    if isinstance(max_words, bool) or not isinstance(max_words, int | np.integer) or max_words < 1:
        raise ValueError(f"`max_words` must be a positive integer, and is {max_words!r}.")
    starts, ends = _find_words(doc)
    boundaries = _classify_boundaries(doc, starts)
    chunks, first = [], 0
    while first < len(starts):
        next_first = len(starts)
        if next_first - first > max_words:
            candidates = boundaries[first + 1 : first + max_words + 1].copy()
            early = candidates[: (max_words - 1) // 2]
            np.minimum(early, _Boundary.SENTENCE, out=early)
            next_first = first + max_words - int(candidates[::-1].argmax())
        chunks.append(doc[int(starts[first]) : int(ends[next_first - 1])])
        first = next_first
    return chunks


def _find_words(doc: Doc) -> tuple[Ints, Ints]:
    """Return the index of each word's first token, and the index after its last."""
    is_space, has_space = (doc.to_array(["IS_SPACE", "SPACY"]) == 1).T
    starts = (~is_space & np.append(True, is_space | has_space)[:-1]).nonzero()[0]
    ends = (~is_space & (has_space | np.append(is_space, True)[1:])).nonzero()[0] + 1
    return starts, ends


def _classify_boundaries(doc: Doc, starts: Ints) -> Ints:
    """Return the `_Boundary` before each word. `starts` are the words' first tokens."""
    text, offsets = get_text(doc), doc.to_array("IDX")[starts].astype(np.intp)

    def mark_next_words(pattern: re.Pattern[str]) -> Bools:
        rows = offsets.searchsorted([match.end() for match in pattern.finditer(text)])
        return build_mask(len(offsets) + 1, rows)[:-1]

    # A parser may start a sentence inside a word, and misplaces the starts next to markup.
    sentence_rows = starts.searchsorted((doc.to_array("SENT_START") == 1).nonzero()[0])
    opens_sentence = build_mask(len(starts) + 1, sentence_rows)[:-1]
    opens_line, follows_stop = mark_next_words(_LINE_BREAK), mark_next_words(_SENTENCE_END)
    boundaries = np.full(len(starts), _Boundary.WORD.value)
    boundaries[opens_sentence | opens_line | follows_stop] = _Boundary.LINE
    boundaries[opens_sentence & (opens_line | follows_stop)] = _Boundary.SENTENCE
    boundaries[mark_next_words(_BLANK_LINE)] = _Boundary.PARAGRAPH
    boundaries[mark_next_words(_HEADING_START)] = _Boundary.SECTION
    for start, end, new_text, _ in find_markup(text, doc.user_data.get(SYNTAX_KEY)):
        low, high = offsets.searchsorted([start + 1, end])
        if low < high:
            inner = np.where(opens_line[low:high], _Boundary.LINE, _Boundary.MARKUP)
            # The markup between two blocks includes the first line of the second.
            if opens_line[row := low + inner.argmax()]:
                is_paragraph = "\n\n" in (new_text or "")
                inner[row - low] = max(boundaries[row], _Boundary.PARAGRAPH * is_paragraph)
            boundaries[low:high] = inner
    follows_header = mark_next_words(_HEADING_LINE) | mark_next_words(_TABLE_DELIMITER_ROW)
    boundaries[follows_header] = np.minimum(boundaries[follows_header], _Boundary.WORD)
    return boundaries
