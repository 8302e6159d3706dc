"""Substitutions for code, formulas and URLs, which are part of a sentence but are no prose."""

import re
from collections.abc import Iterator
from zlib import crc32

from spacy.lang.en.stop_words import STOP_WORDS

from .prose import PLACEHOLDER_PREFIX
from .substitutions import Flag, Substitution

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z\d]{1,30}(?:[._-][A-Za-z\d]{1,30}){0,3}")
_URL = re.compile(
    r"""(?x)
      < (?:https?|ftp):// [^\s<>]+ >
    | \b (?: (?:https?|ftp):// | www\. ) (?: [^\s<>"“”()] | \([^\s<>()]*\) )+ (?<! [.,;:!?'’\]] )"""
)
# Template tags, and the formula delimiters of LaTeX. The bounds keep the search linear.
_EXPRESSION = re.compile(
    r"""(?xs)
      \{\{ .{1,300}? \}\} | \{% .{1,300}? %\}
    | \\\( .{1,300}? \\\) | \\\[ (?=[^]]{0,300}[=^_+]|\s) .{1,1000}? \\\]
    | \\begin\{(equation|align|gather|multline)(\*?)\} .{1,2000}? \\end\{\1\2\}"""
)
_PLACEHOLDER_COUNT = 1000
# The bound keeps nested elements linear.
_MAX_HASHED_LENGTH = 2000


def create_placeholder(text: str, start: int, end: int) -> Substitution:
    """Replace `text[start:end]` with a name, which keeps its sentence grammatical.

    A pronoun can link to that name, and so does not take a wrong antecedent in its absence.
    """
    number = crc32(text[start : min(end, start + _MAX_HASHED_LENGTH)].encode()) % _PLACEHOLDER_COUNT
    return Substitution(
        start, end, f"{PLACEHOLDER_PREFIX}{number}", Flag.LITERAL | Flag.NEEDS_PARSE
    )


def replace_inline_code(text: str, start: int, end: int, code: str) -> Substitution:
    """Replace `text[start:end]`, whose content is `code`. "The `parse` step" keeps its word."""
    placeholder = create_placeholder(text, start, end)
    is_word = _IDENTIFIER.fullmatch(code) and code.lower() not in STOP_WORDS
    return placeholder._replace(text=code) if is_word else placeholder


def find_expressions(text: str) -> Iterator[Substitution]:
    if "{" in text or "\\" in text:
        yield from (create_placeholder(text, *m.span()) for m in _EXPRESSION.finditer(text))


def find_urls(text: str) -> Iterator[Substitution]:
    if "://" in text or "www." in text:
        for match in _URL.finditer(text):
            # The tokenizer keeps a URL whole, so the parse is valid.
            yield create_placeholder(text, *match.span())._replace(flags=Flag.LITERAL)
