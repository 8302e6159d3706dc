"""Distinguishes indented code from indented prose, in a text that may not be Markdown."""

import re
from collections.abc import Iterator

from ..annotation import Offsets

_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t>]*[^\s>].*)*")
_UNINDENTED_LINE = re.compile(r"(?m)^(?: {0,3})\S")
_CODE_SYNTAX = re.compile(
    r"""(?mx)
      ^[ \t]* (?: [$#%][ ] | >>> | // | /\* | <[/!?A-Za-z] | \[?(?:ERROR|WARN|INFO|DEBUG|FATAL)\b )
    | [{}][ \t]*$ | \w\([^\s()]*\)(?<!\(s\)) | \w\(["'] | \w[ ]?[=!<>+]?=[ ]?[\w"'\[{(]
    | [ ]--?[a-z]\b"""
)
_SENTENCE_END = re.compile(r"""[.!?…:;,]["”’')\]*_]*\s*\Z""")
_SENTENCE_BOUNDARY = re.compile(r"""[a-z][.!?]["”’]?\s+["“‘]?[A-Z]""")
# The start of a clause of a contract, a list item, a quotation or a speaker's turn.
_PROSE_START = re.compile(r"""\(?\w{1,4}[.)]\s|[-*•]\s|["“‘]|[A-Z][a-z]+(?: [A-Z][a-z]+)?: """)
_CONTINUATION = re.compile(r"\r?\n {0,3}[a-zA-Z]")
# A colon before a shorter sentence introduces a program's output rather than a quotation.
_MIN_QUOTATION_WORDS = 12
_WINDOW_LENGTH = 40


def has_unindented_line(text: str) -> bool:
    return _UNINDENTED_LINE.search(text) is not None


def find_indented_code(text: str, block: Offsets, *, is_set_off: bool) -> Iterator[Offsets]:
    """Yield the paragraphs of the indented `block` that are code.

    `is_set_off` is false if all of `text` is indented, so that indentation means nothing.
    """
    before = text[max(block[0] - _WINDOW_LENGTH, 0) : block[0]]
    follows_colon = before.rstrip().endswith(":")
    for match in _PARAGRAPH.finditer(text, *block):
        paragraph = match[0]
        is_code = _CODE_SYNTAX.search(paragraph) is not None
        if is_set_off and not is_code and not _PROSE_START.match(paragraph):
            # Only the first line of a paragraph may be indented.
            is_continued = paragraph[0].isupper() and _CONTINUATION.match(text, match.end())
            is_code = not (is_continued or _is_prose(paragraph, follows_colon))
        if is_code:
            yield match.span()


def _is_prose(paragraph: str, follows_colon: bool) -> bool:
    if _SENTENCE_BOUNDARY.search(paragraph) or paragraph.isupper() or paragraph.istitle():
        return True
    is_long = len(paragraph.split()) >= _MIN_QUOTATION_WORDS
    is_sentence = _SENTENCE_END.search(paragraph[-_WINDOW_LENGTH:]) is not None
    return is_sentence and (is_long or not (follows_colon or paragraph[0].islower()))
