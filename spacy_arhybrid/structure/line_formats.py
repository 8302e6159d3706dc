"""Normalizes the line formats of subtitles, forms and email headers."""

import re
from collections.abc import Iterator

from .separators import LINE_BREAK, PARAGRAPH_BREAK
from .substitutions import Substitution

_TIMESTAMP = r"(?:\d{1,3}:)?\d\d:\d\d[.,]\d{3}"
# The blank line before a SubRip or WebVTT cue, its optional number, and its timings.
_CUE_HEADER = re.compile(
    rf"(?:\A\ufeff?|\r?\n\r?\n)(?:\d{{1,6}}\r?\n)?{_TIMESTAMP} --> {_TIMESTAMP}[^\r\n]*\r?\n"
)
_SPEAKER_LABEL = re.compile(r"[^\s:]{1,30}: ")
_FIELD_LABEL = r"[A-Z][A-Za-z#/.]{0,20}(?: [A-Za-z#/.]{1,20}){0,2}:"
_FIELD_LINE = re.compile(rf"^[ \t]{{0,8}}{_FIELD_LABEL}[ \t]++([^\r\n]+)", re.MULTILINE)
# Two spaces after a full stop separate sentences, not fields.
_FIELD_SEPARATOR = re.compile(
    rf"(?<=\S)(?: {{1,4}}\| {{1,4}}|\t[ \t]*+|(?<![.?!,:]) [ \t]++)(?={_FIELD_LABEL}\s)"
)
_NAME_WORD = r"[^\W\d_a-z][^\W\d_]*+(?:['’-][^\W\d_]++)?"
_INVERTED_NAME = rf"(?P<last>{_NAME_WORD}), (?P<first>{_NAME_WORD}(?: [A-Z]\.?)?)"
_ADDRESS_LINE = re.compile(r"^[> ]{0,16}(?:From|To|Cc): (?P<value>[^\r\n]+)", re.MULTILINE)
# In a list without addresses, a comma may separate two people.
_INVERTED_ADDRESS = re.compile(rf'(?:(?<=: )|(?<=; )|(?<=")){_INVERTED_NAME}(?="? [<\[]|"|;)')
_NO_FIRST_NAMES = frozenset("Inc Ltd Corp Co Jr Sr Esq PhD".split())


def find_cue_headers(text: str) -> Iterator[Substitution]:
    """Remove the number and timings of each subtitle cue, and join a sentence that cues divide."""
    for match in _CUE_HEADER.finditer(text) if " --> " in text else ():
        start, end = match.span()
        is_continued = text[end : end + 1].islower() and not _SPEAKER_LABEL.match(text, end)
        separator = LINE_BREAK if is_continued else PARAGRAPH_BREAK
        yield Substitution(start, end, separator if start else "")


def find_field_separators(text: str) -> Iterator[Substitution]:
    """Put each field of a line such as "Patient: Lena Okafor   DOB: 1948" on its own line."""
    for line in _FIELD_LINE.finditer(text) if ":" in text else ():
        for match in _FIELD_SEPARATOR.finditer(text, *line.span(1)):
            yield Substitution(*match.span(), LINE_BREAK)


def find_inverted_names(text: str) -> Iterator[Substitution]:
    """Convert "Chen, Wei" to "Wei Chen" in the address headers of an email."""
    for line in _ADDRESS_LINE.finditer(text) if "From: " in text else ():
        for match in _INVERTED_ADDRESS.finditer(text, *line.span("value")):
            if match["first"] not in _NO_FIRST_NAMES and not match["first"].isupper():
                yield Substitution(*match.span(), f"{match['first']} {match['last']}")
