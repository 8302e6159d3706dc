"""Extracts the English prose of a text."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from . import artifacts, line_formats
from .language import find_foreign_passages
from .literals import find_urls
from .markup import Syntax, collect_escapes, find_markup, find_redundant_spaces
from .page_headers import find_page_headers
from .substitutions import MappedText, Substitution

_LONE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")


def extract_prose(
    source: str, english_words: frozenset[str], syntax: Syntax | None = None
) -> MappedText | None:
    """Return the prose of `source`, or None if it has nothing else. None detects the `syntax`."""
    if "\r" in source:
        source = _LONE_CARRIAGE_RETURN.sub("\n", source)
    prose = None
    if markup := find_markup(source, syntax):
        prose = MappedText.from_source(source, collect_escapes(source, markup)).substitute(markup)
        prose = prose.substitute(find_redundant_spaces(prose.text))
    # Each step reads the result of the previous one: a header may divide a hyphenated word.
    steps: list[Callable[[str], Iterable[Substitution]]] = [
        artifacts.find_special_characters,
        artifacts.find_color_codes,
        line_formats.find_cue_headers,
        line_formats.find_field_separators,
        line_formats.find_inverted_names,
        find_urls,
        find_page_headers,
        partial(artifacts.find_hyphenated_words, english_words=english_words),
        artifacts.find_citation_marks,
        artifacts.find_datelines,
        partial(find_foreign_passages, english_words=english_words),
    ]
    for find_substitutions in steps:
        if substitutions := list(find_substitutions(prose.text if prose else source)):
            prose = (prose or MappedText.from_source(source)).substitute(substitutions)
    return prose
