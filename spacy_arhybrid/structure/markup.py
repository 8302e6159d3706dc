"""Finds all the markup of a text that may be Markdown, HTML or neither."""

import html
import re
from collections.abc import Iterator
from typing import Literal

from .html import find_html_markup, is_html_document
from .literals import find_expressions
from .markdown import LINK_DEFINITION, find_markdown_markup
from .separators import merge_separators
from .substitutions import Flag, Substitution

type Syntax = Literal["markdown", "html"]

# The key in `Doc.user_data` of a `Syntax` that is known, as from a file's suffix.
SYNTAX_KEY = "spacy_arhybrid/syntax"

_ESCAPE = re.compile(
    r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});|\\[!#$&()*+.<>\[\]_`|~-]"
)
_MARKUP_CHARACTERS = "$&*<>[]_`|~"
_REDUNDANT_SPACE = re.compile(r"(?m)(?:^|(?<=[ \t]))[ \t]+")


def find_markup(text: str, syntax: Syntax | None = None) -> list[Substitution]:
    """Return the substitutions that convert `text` to plain text. None detects the `syntax`."""
    if syntax == "html" or (syntax is None and is_html_document(text)):
        substitutions = list(find_html_markup(text))
    else:
        substitutions = find_markdown_markup(text, is_declared=syntax == "markdown")
    substitutions += [*find_expressions(text), *_find_escapes(text)]
    return merge_separators(text, substitutions) if substitutions else []


def collect_escapes(text: str, substitutions: list[Substitution]) -> dict[str, str]:
    """Return the escape with which `text` spells each character that may need one."""
    escapes = {
        new: text[start:end]
        for start, end, new, _ in substitutions
        if new and len(new) == 1 and _ESCAPE.fullmatch(text, start, end)
        if new in _MARKUP_CHARACTERS or not (new.isascii() or new.isspace())
    }
    # A name in square brackets could match a link definition, and so become a link.
    if any(LINK_DEFINITION.search(text, start, end) for start, end, *_ in substitutions):
        escapes.setdefault("[", "\\[")
    return escapes


def find_redundant_spaces(text: str) -> Iterator[Substitution]:
    """Remove indentation, and the second of the spaces around markup that was removed."""
    return (Substitution(*match.span(), "", Flag(0)) for match in _REDUNDANT_SPACE.finditer(text))


def _find_escapes(text: str) -> Iterator[Substitution]:
    if "&" not in text and "\\" not in text:
        return
    for match in _ESCAPE.finditer(text):
        character = html.unescape(match[0].removeprefix("\\"))
        # For an unknown name, `unescape` decodes any known prefix: "&notation;".
        if len(character) == 1:
            yield Substitution(*match.span(), character)
