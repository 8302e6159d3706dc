"""Finds the tags, comments and code of HTML, with the standard library's parser."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from .literals import create_placeholder, replace_inline_code
from .separators import HEADING_START, ITEM_START, LINE_BREAK, PARAGRAPH_BREAK
from .substitutions import Substitution

_CODE_ELEMENTS = frozenset("code kbd math samp tt var".split())
_HIDDEN_BLOCKS = frozenset("iframe noembed noframes pre script style template textarea xmp".split())
# The elements whose content is no prose.
OPAQUE_ELEMENTS = _CODE_ELEMENTS | _HIDDEN_BLOCKS | {"svg"}
_BLOCKS = """address article aside blockquote body button caption center dd details dialog div dl
    fieldset figcaption figure footer form head header hr html legend main menu nav noscript ol p
    section select summary table tbody tfoot thead tr ul"""
_SEPARATOR_BY_ELEMENT = {
    **dict.fromkeys([*_BLOCKS.split(), *_HIDDEN_BLOCKS], PARAGRAPH_BREAK),
    **dict.fromkeys("h1 h2 h3 h4 h5 h6 dt title".split(), HEADING_START),
    **dict.fromkeys("li option td th".split(), ITEM_START),
    "br": LINE_BREAK,
}
_VOID_ELEMENTS = frozenset("base br col embed hr img input link meta source track wbr".split())
_INLINE_ELEMENTS = "a abbr b cite del em font i ins label mark q s small span strong sub sup time u"
_ELEMENTS = {*_SEPARATOR_BY_ELEMENT, *OPAQUE_ELEMENTS, *_VOID_ELEMENTS, *_INLINE_ELEMENTS.split()}
# WebVTT names a speaker with this tag.
_VOICE_TAG = re.compile(r"v(?:\.|\Z)")
_END_TAG = re.compile(r"</([A-Za-z][\w:.-]*)")
_DOCUMENT_START = re.compile(
    r"(?i)\ufeff?\s*<(?:(!doctype html|html|\?xml)\b|!--|([a-z\d]+)[\s/>])"
)
_MARKDOWN_SYNTAX = re.compile(r"(?m)^(?:~~~|#{1,6} |[-*] )|`|\]\(|\*\*")
_TRUNCATED_TAG = re.compile(r"<[A-Za-z][^<>]*\Z")
_TAG = re.compile(r"<[^<>]*>")
_WHITESPACE = re.compile(r"\s+")
# No identifier or footnote mark is longer. The bound keeps nested elements linear.
_MAX_CONTENT_LENGTH = 500
_FOOTNOTE_MARK = re.compile(r"[\d\s,–*†\[\]-]+")


class _Token(NamedTuple):
    start: int
    # "start", "end", "empty" (a self-closing tag), "text" or "comment".
    kind: str
    name: str = ""
    attributes: tuple[tuple[str, str | None], ...] = ()


class _Tokenizer(HTMLParser):
    """Lists the tokens of a text. Each ends where the next one starts."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        # No character reference is needed here, and one of 4,300 digits would raise ValueError.
        self.feed(text.replace("&#", "&_"))
        self.close()
        self.tokens.append(_Token(len(text), "text"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(_Token(self._get_offset(), "start", tag, tuple(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(_Token(self._get_offset(), "empty", tag))

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(_Token(self._get_offset(), "end", tag))

    def handle_data(self, data: str) -> None:
        self.tokens.append(_Token(self._get_offset(), "text"))

    def handle_comment(self, data: str) -> None:
        self.tokens.append(_Token(self._get_offset(), "comment"))

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment

    def _get_offset(self) -> int:
        line_number, column = self.getpos()
        return self._line_starts[line_number - 1] + column


def is_html_document(text: str) -> bool:
    """Return whether `text` is HTML throughout, rather than Markdown with some tags."""
    if not (match := _DOCUMENT_START.match(text)):
        return False
    is_fragment = (match[2] or "p").lower() in _ELEMENTS and text.rstrip().endswith(">")
    return bool(match[1]) or (is_fragment and not _MARKDOWN_SYNTAX.search(text))


def find_closed_elements(text: str) -> set[str]:
    return {name.lower() for name in _END_TAG.findall(text)}


def find_html_markup(text: str, tags: str | None = None) -> Iterator[Substitution]:
    """Yield the substitutions for the HTML in `text`. Those inside an opaque element are nested.

    If `text` only embeds HTML, `tags` is `text` with spaces in place of everything else.
    """
    closed_elements = find_closed_elements(tags or text)
    # The start tags of the open opaque or <sup> elements, by name, and where each tag ends.
    open_tags: dict[str, list[tuple[int, int]]] = {name: [] for name in (*OPAQUE_ELEMENTS, "sup")}
    is_in_heading = False
    for token, following in pairwise(_Tokenizer(tags or text).tokens):
        start, kind, name, _ = token
        end = following.start
        if kind == "text":
            if is_in_heading:
                yield from _join_lines(text, start, end)
            continue
        if tags is None and name in _SEPARATOR_BY_ELEMENT:
            is_in_heading = kind == "start" and _SEPARATOR_BY_ELEMENT[name] == HEADING_START
        if kind == "comment":
            yield Substitution(start, end)
        elif tags is None or _is_element(token, closed_elements):
            is_mentioned = tags and name not in closed_elements and _is_word(text, token, end)
            yield create_placeholder(text, start, end) if is_mentioned else _replace_tag(token, end)
            if kind == "start" and name in open_tags:
                open_tags[name].append((start, end))
            elif kind == "end" and open_tags.get(name):
                element_start, content_start = open_tags[name].pop()
                content = text[content_start : min(start, content_start + _MAX_CONTENT_LENGTH)]
                yield from _replace_element(text, name, element_start, end, content)
    for name in OPAQUE_ELEMENTS:
        yield from (Substitution(start, len(text)) for start, _ in open_tags[name][:1])
    if tags is None and (match := _TRUNCATED_TAG.search(text)):
        yield Substitution(*match.span())


def _join_lines(text: str, start: int, end: int) -> Iterator[Substitution]:
    """Replace the inner line breaks of `text[start:end]`, each of which would end a heading."""
    for match in _WHITESPACE.finditer(text, start, end):
        if "\n" in match[0] and start < match.start() and match.end() < end:
            yield Substitution(*match.span(), " ")


def _is_element(token: _Token, closed_elements: set[str]) -> bool:
    """Return False for text such as "<Anna>", "<v Anna>" or "a<b and c>d"."""
    if _VOICE_TAG.match(token.name):
        return False
    if token.kind == "empty" or token.name in closed_elements:
        return True
    has_value = any(value is not None for _, value in token.attributes)
    return has_value or (token.name in _ELEMENTS and not token.attributes)


def _is_word(text: str, token: _Token, end: int) -> bool:
    """Return whether a start tag is a word of a sentence: "the <div> element"."""
    if token.kind != "start" or token.name in _VOID_ELEMENTS:
        return False
    before = text[max(token.start - 2, 0) : token.start]
    return before[:1].isalpha() and before[1:] == " " and text.startswith((" ", ",", "."), end)


def _replace_tag(token: _Token, end: int) -> Substitution:
    separator = _SEPARATOR_BY_ELEMENT.get(token.name, "")
    is_block_end = token.kind == "end" and separator in (HEADING_START, ITEM_START)
    return Substitution(token.start, end, PARAGRAPH_BREAK if is_block_end else separator)


def _replace_element(
    text: str, name: str, start: int, end: int, content: str
) -> Iterator[Substitution]:
    if name in _CODE_ELEMENTS:
        yield replace_inline_code(text, start, end, content)
    elif name != "sup" or _FOOTNOTE_MARK.fullmatch(_TAG.sub("", content)):
        yield Substitution(start, end, _SEPARATOR_BY_ELEMENT.get(name, ""))
