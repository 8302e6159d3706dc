"""Finds what extraction from a PDF, a web page or a news feed leaves in a text."""

import re
import unicodedata
from collections.abc import Iterator

from .prose import INVISIBLE_CHARACTERS
from .substitutions import Flag, Substitution

# NFKC converts these spaces and ligatures to ASCII. A soft hyphen takes its line break with it.
_SPECIAL_CHARACTER = re.compile(
    f"[{INVISIBLE_CHARACTERS}\u00a0\u2000-\u200a\u202f\ufb00-\ufb06]"
    "(?:(?<=\u00ad)[ \t]*\r?\n[ \t]*)?"
)
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
_CITATION_MARK = re.compile(
    r"""(?x) \[ (?:
        \d{1,3} (?: [ ]?[,–-][ ]? \d{1,3} )* | \^[\w-]{1,20} | (?:note|nb|n)[ ]\d{1,3}
        | (?<=\S\[)[a-h]
        | (?:citation|clarification|better[ ]source|page)[ ]needed | edit | (?:who|when|which)\?
    ) \]"""
)
# After a unit or a variable, as in "km²", a superscript is an exponent.
_SUPERSCRIPT_MARK = re.compile(r"[⁰¹²³⁴-⁹†‡](?:(?<=[^\W\d]{3}.)|(?<=[.,;”\")].))[⁰¹²³⁴-⁹†‡]*")
_DATELINE = re.compile(
    r"""(?x) \n
    (?P<place> [A-Z][\w.'’]*+ (?: (?:,?[ ]|[/-]) (?![A-Z][a-z]+\.?[ ]\d) [A-Z][\w.'’]*+ ){0,4} )?
    (?P<date> ,?[ ] (?: [A-Z][a-z]+\.?[ ]\d\d? | \d\d?[ ][A-Z][a-z]+ ) (?:,?[ ]\d{4})? )?
    (?P<source> (?:[ ]|[ ]?--[ ]?)? (?: \( [^()\n]{2,30} \) | / [^/\n]{2,30} / ) )?
    (?: [ ]?(?:—|--)[ ]? | [ ][–-][ ] ) (?= ["“‘]?[A-Z\d] .{0,30}? [a-z] )"""
)
_AGENCY = re.compile(r"\b(?:AP|AFP|UPI|CNN|dpa|Reuters|Bloomberg|Xinhua|News)\b|(?i:wire\b)")
_CAPITALIZED_PLACE = re.compile(
    r"(?!(?:ACT|ANNEX|APPENDIX|ARTICLE|BOOK|CHAPTER|PART|SCENE|SECTION)\b)[^a-z\d,]{4,}(?:,|\Z)"
)
_MAX_DATELINE_OFFSET = 400
_LINE_END_HYPHEN = re.compile(r"[-‐][ \t]*\r?\n[ \t]*(?=(?P<tail>[^\W\d_]+))")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
_HYPHENATED_WORD = re.compile(r"\w+(?:-\w+)?")
_MAX_WORD_LENGTH = 30
# The conjunction in "pre- and post-war", or the label of a speaker who interrupts.
_NO_CONTINUATION = re.compile(r"(?:and|or)\b|(?:user|assistant|[A-Z]\w*(?: \w+){0,2}):\s")
_COMPOUND_TAILS = frozenset("based born backed owned led made run style like era class".split())


def find_special_characters(text: str) -> Iterator[Substitution]:
    """Remove invisible characters, and convert special spaces and ligatures to ASCII."""
    if text.isascii():
        return
    for match in _SPECIAL_CHARACTER.finditer(text):
        plain = (
            "" if match[0][0] in INVISIBLE_CHARACTERS else unicodedata.normalize("NFKC", match[0])
        )
        yield Substitution(*match.span(), plain)


def find_color_codes(text: str) -> Iterator[Substitution]:
    """Remove the escape sequences with which a terminal colors text."""
    return (Substitution(*match.span()) for match in _COLOR_CODE.finditer(text))


def find_citation_marks(text: str) -> Iterator[Substitution]:
    matches = [
        *(_CITATION_MARK.finditer(text) if "[" in text else ()),
        *(() if text.isascii() else _SUPERSCRIPT_MARK.finditer(text)),
    ]
    for match in matches:
        start, end = match.span()
        is_spaced = text[start - 1 : start] == " " and not text[end : end + 1].isalnum()
        # The parse stays valid, unless the tokenizer has joined the mark to a word.
        yield Substitution(start - is_spaced, end, "", Flag(0))


def find_datelines(text: str) -> Iterator[Substitution]:
    """Remove the place, date and agency before a news story: "OSLO (Newswire) - "."""
    matches = [match for match in _DATELINE.finditer(f"\n{text}") if any(match.groups())]
    for match in matches:
        place, date, source = match["place"] or "", match["date"], match["source"] or ""
        # Several such lines, or one far into the text, are rather turns or definitions.
        is_opening = len(matches) == 1 and match.start() < _MAX_DATELINE_OFFSET
        is_capitalized = _CAPITALIZED_PLACE.match(place) is not None
        if _AGENCY.search(source) or (
            is_opening and (is_capitalized or (place and date and source))
        ):
            yield Substitution(match.start(), match.end() - 1)


def find_hyphenated_words(text: str, english_words: frozenset[str]) -> Iterator[Substitution]:
    """Join each word that a line break divides. A compound ("well-known") keeps its hyphen."""
    document_words: set[str] = set()
    for match in _LINE_END_HYPHEN.finditer(text):
        window_start = max(match.start() - _MAX_WORD_LENGTH, 0)
        before = _LAST_WORD.search(text, window_start, match.start())
        if before is None or _NO_CONTINUATION.match(text, match.end()):
            continue
        # A dash may end an unfinished sentence.
        if match["tail"][0].isupper() and before[0][0].islower():
            continue
        document_words = document_words or set(_HYPHENATED_WORD.findall(text.lower()))
        has_hyphen = _is_compound(before[0], match["tail"], document_words, english_words)
        yield Substitution(match.start() + has_hyphen, match.end())


def _is_compound(
    head: str, tail: str, document_words: set[str], english_words: frozenset[str]
) -> bool:
    if tail[0].isupper() and not (head + tail).isupper():
        return head not in ("Mc", "Mac")
    is_name, head, tail = head.istitle(), head.lower(), tail.lower()
    if head + tail in document_words or f"{head}-{tail}" in document_words:
        return head + tail not in document_words
    if head + tail in english_words or head not in english_words or tail not in english_words:
        return head + tail not in english_words and tail in _COMPOUND_TAILS
    # "Oscar-winning" is a compound, and "Ash-down" is one name.
    return (
        not is_name or tail in _COMPOUND_TAILS or (len(tail) > 4 and tail.endswith(("ed", "ing")))
    )
