"""Paragraphs, headings and quotations, from line breaks and punctuation."""

import numpy as np

from ..arrays import Bools, Ints, build_mask, mark_run_starts
from ..codes import WordSet

_BULLETS = WordSet("- * + • ◦ ‣ ·")
HEADING_MARKS = WordSet("# ## ### #### ##### ######")
_ENUMERATORS = WordSet(" ".join(f"{n} {n}. {n})" for n in range(1, 21)))
_AFTER_ENUMERATOR = WordSet(". )")
_SENTENCE_ENDS = WordSet(". ? ! , ; \" ” ' ’ … ... — -- –")
_DOUBLE_QUOTES = WordSet("\" “ ” `` '' « »")
_SINGLE_QUOTES = WordSet("' ‘ ’")
_MAX_HEADING_TOKENS = 12


def find_paragraphs(
    lower: Ints, line_breaks: Ints, opens_doc: Bools, is_labeled: Bools
) -> tuple[Ints, Bools]:
    """Return each token's paragraph index, and whether that paragraph is a heading.

    A blank line, a list item, a heading mark or a label opens a paragraph; a hard wrap does not.
    """
    opens = opens_doc | (line_breaks > 1)
    lines = (opens | (line_breaks > 0)).nonzero()[0]
    first_word = lower[lines]
    if len(lines) == 1 and not is_labeled.any():
        paragraph = np.zeros(len(lower), dtype=np.intp)
        return paragraph, HEADING_MARKS.has(first_word)[paragraph]
    second_word = lower[np.minimum(lines + 1, len(lower) - 1)]
    is_marked_heading = HEADING_MARKS.has(first_word)
    is_item = _BULLETS.has(first_word)
    is_item |= _ENUMERATORS.has(first_word) & _AFTER_ENUMERATOR.has(second_word)
    opens[lines[is_item | is_marked_heading]] = True
    opens[lines[1:][is_marked_heading[:-1]]] = True
    # A turn or a field follows its label on the same line, so it is no heading.
    is_turn = is_labeled & (~opens | opens_doc)
    opens |= is_labeled

    starts = opens.nonzero()[0]
    ends = np.append(starts[1:], len(lower))[: len(starts)]
    is_heading = (ends - starts <= _MAX_HEADING_TOKENS) & ~_SENTENCE_ENDS.has(lower[ends - 1])
    is_heading &= ~np.append(opens_doc, True)[ends] & ~_BULLETS.has(lower[starts])
    is_heading &= ~is_turn[starts] & ~np.append(is_turn, False)[ends]
    is_heading |= HEADING_MARKS.has(lower[starts])
    paragraph = opens.cumsum() - 1
    return paragraph, is_heading[paragraph]


def find_quotations(lower: Ints, spaced: Bools, is_punctuation: Bools, paragraph: Ints) -> Ints:
    """Return the row of the mark that opened each token's quotation, or -1.

    A quotation that is never closed ends with its paragraph.
    """
    quotation = np.full(len(lower), -1)
    for is_single, marks in enumerate((_DOUBLE_QUOTES, _SINGLE_QUOTES)):
        mark_rows = marks.has(lower).nonzero()[0]
        if not len(mark_rows):
            continue
        opens_paragraph = mark_run_starts(paragraph)
        space_before = spaced[mark_rows - 1] | opens_paragraph[mark_rows]
        opening = space_before & ~spaced[mark_rows]
        if is_single:
            # Anywhere else the mark may be an apostrophe.
            closing = ~space_before & spaced[mark_rows]
        else:
            opening |= (
                ~spaced[mark_rows] & ~is_punctuation[np.minimum(mark_rows + 1, len(lower) - 1)]
            )
            # Spaces on both sides, as in tokenised text, leave only the count to go by.
            is_even = np.arange(len(mark_rows)) - paragraph[mark_rows].searchsorted(
                paragraph[mark_rows]
            )
            opening |= space_before & (is_even % 2 == 0)
            closing = ~opening
        events = opens_paragraph | build_mask(len(lower), mark_rows[opening | closing])
        latest = np.maximum.accumulate(np.where(events, np.arange(len(lower)), 0))
        inside = build_mask(len(lower), mark_rows[opening])[latest] & (quotation < 0)
        quotation = np.where(inside, latest, quotation)
    return quotation
