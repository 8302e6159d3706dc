"""Finds the markup of Markdown, with pulldown-cmark.

Any text may be Markdown, so a construct that is more probably plain text is left as it is. So are
bullets, "#" and ">", from which `layout` reads paragraphs, headings and quoted replies.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
lazy import pyromark

from ..annotation import Offsets
from .html import OPAQUE_ELEMENTS, find_closed_elements, find_html_markup
from .indentation import find_indented_code, has_unindented_line
from .literals import create_placeholder, replace_inline_code
from .separators import HEADING_START, ITEM_START, PARAGRAPH_BREAK
from .substitutions import Flag, Substitution

_INLINE_MARKS = "`*_<[$|~"
_BLOCK_MARKS = ("    ", "\t", "---", "===", "+++")
_INLINE_CONTAINERS = ("Emphasis", "Strong", "Strikethrough", "Link")
_TABLE_SEPARATORS = {("Start", "TableCell"): ITEM_START, ("End", "Table"): PARAGRAPH_BREAK}
_FRONT_MATTER_START = re.compile(r"(?:---|\+\+\+)[ \t\r]*\n(?:#.*\n)*[\"']?[\w .-]+[\"']?[ ]?[:=]")
# With any other destination, "[Anna]: Hello" is a speaker's turn.
LINK_DEFINITION = re.compile(r"\[[^][]+\]:\s*(?:[<#/]|\.\.?/|[^\s\[]*\w[/.:][\w/])")
_UNDERLINE = re.compile(r"\r?\n[ \t>]*[-=]{3,}\s*\Z")
# The parser reads "$5-$10" as a formula.
_PRICES = re.compile(r"(?s)\$+(?:.*\$\d|[ ]?\d.*[-–/(]\$.?)")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]{0,80}\w\1([ \t\r]*\n)(?=[A-Z])")
_START_TAG = re.compile(r"<([A-Za-z]+)")
_LINE_END = re.compile(r"\r\n?|\n")
_DELIMITER_ROW = re.compile(r"[\s>|:-]+")
_RAW_BLOCK_START = re.compile(r"(?i)<(?:pre|script|style|textarea|!|\?)")


class _Event(NamedTuple):
    # "Start" or "End" of a container, or "Leaf".
    kind: str
    name: str
    details: Any
    # Those of the whole container, for both of its events.
    start: int
    end: int


def find_markdown_markup(text: str, *, is_declared: bool) -> list[Substitution]:
    """Return the substitutions for the Markdown in `text`, and for the HTML that it embeds.

    Unless `is_declared`, `text` may be plain text, whose indented paragraphs are prose.
    """
    if not any(map(text.__contains__, (*_INLINE_MARKS, *_BLOCK_MARKS))):
        return []
    body_start = _find_body_start(text)
    body = "\n" * body_start + text[body_start:]
    events = _parse_events(body)
    is_markdown = is_declared or body_start > 1 or any(_is_distinctive(text, e) for e in events)
    substitutions = [Substitution(0, body_start)] if body_start else []
    # The parser reads no inline markup in these blocks, though they may have some.
    unparsed_blocks = []
    is_set_off = has_unindented_line(text)
    for kind, name, details, start, end in events:
        if (kind, name, details) == ("Start", "CodeBlock", "Indented"):
            code = [(start, end)]
            if not is_markdown:
                code = list(find_indented_code(text, (start, end), is_set_off=is_set_off))
                unparsed_blocks += [(text.rfind("\n", 0, start) + 1, end)] * (not code)
            substitutions += [Substitution(*span, PARAGRAPH_BREAK) for span in code]
        elif (kind, name) == ("Start", "HtmlBlock") and not _RAW_BLOCK_START.match(text, start):
            unparsed_blocks.append((start, end))
    html_ranges = [(e.start, e.end) for e in events if e.name == "Html"]
    if unparsed_blocks:
        events = _parse_events(_convert_to_paragraphs(body, unparsed_blocks))
    substitutions += _replace_events(text, events, body_start)
    return substitutions + _find_embedded_html(text, events, html_ranges)


@cache
def _create_parser(*, reads_front_matter: bool, reads_tables: bool) -> pyromark.Markdown:
    flags = pyromark.Options
    options = flags.ENABLE_FOOTNOTES | flags.ENABLE_STRIKETHROUGH
    options |= flags.ENABLE_TASKLISTS | flags.ENABLE_MATH | flags.ENABLE_WIKILINKS
    if reads_tables:
        options |= flags.ENABLE_TABLES
    if reads_front_matter:
        options |= flags.ENABLE_YAML_STYLE_METADATA_BLOCKS
        options |= flags.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    return pyromark.Markdown(options=options)


def _parse_events(text: str, *, reads_front_matter: bool = False) -> list[_Event]:
    """Return the events of `text` in character offsets; the parser's are in UTF-8 bytes."""
    offsets: Any = range(len(text) + 1)
    if not text.isascii():
        is_first_byte = np.frombuffer(f"{text}.".encode(), np.uint8) & 0xC0 != 0x80
        offsets = is_first_byte.cumsum() - 1
    events = []
    # The parser pads short rows, so 3,000 characters could make 250,000 cells.
    reads_tables = _count_table_cells(text) <= len(text)
    parser = _create_parser(reads_front_matter=reads_front_matter, reads_tables=reads_tables)
    for event, byte_range in parser.events_with_range(text):
        kind, (name, details) = "Leaf", _unpack_variant(event)
        if name in ("Start", "End"):
            kind, (name, details) = name, _unpack_variant(details)
        start, end = int(offsets[byte_range["start"]]), int(offsets[byte_range["end"]])
        events.append(_Event(kind, name, details, start, end))
    return events


def _count_table_cells(text: str) -> int:
    """Return an upper bound on the cells in the bodies of the tables of `text`."""
    cell_count = column_count = 0
    for line in _LINE_END.split(text) if "|" in text else ():
        if not line.strip(" \t"):
            column_count = 0
        cell_count += column_count
        if "-" in line and _DELIMITER_ROW.fullmatch(line):
            column_count = max(column_count, line.strip(" \t|").count("|") + 1)
    return cell_count


def _unpack_variant(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _find_body_start(text: str) -> int:
    """Return the offset after any byte-order mark and front matter.

    The parser would accept front matter anywhere, and so take two rules for its delimiters.
    """
    start = int(text.startswith("\ufeff"))
    if _FRONT_MATTER_START.match(text, start):
        first = _parse_events(text[start:], reads_front_matter=True)[0]
        if first.name == "MetadataBlock":
            return start + first.end
    return start


def _is_distinctive(text: str, event: _Event) -> bool:
    """Return whether `event` shows that `text` is Markdown."""
    match event:
        case ("Start", "Heading", _, start, _):
            return text[start] == "#"
        case ("Start", "Link" | "Image", details, _, _):
            return details["link_type"] in ("Inline", "Reference")
        case ("Start", "CodeBlock", details, _, _):
            return bool(details != "Indented")
    return event.name == "Table" or (event.name == "Code" and _is_code_span(text, event))


def _convert_to_paragraphs(text: str, blocks: list[Offsets]) -> str:
    """Return `text` with a period over each character that makes one of `blocks` no paragraph."""
    pieces, position = [], 0
    for start, end in blocks:
        block = re.sub(r"(?m)^[ \t<]", ".", text[start:end])
        pieces += [text[position:start], block]
        position = end
    return "".join(pieces) + text[position:]


def _replace_events(text: str, events: list[_Event], position: int) -> Iterator[Substitution]:
    """Yield the substitutions for `events`. Markup is what lies between one event and the next."""
    previous = _Event("Leaf", "Text", None, position, position)
    for event in [*events, _Event("Leaf", "Text", "", len(text), len(text))]:
        kind, name, _, start, end = event
        gap = position, max(position, end if kind == "End" else start)
        opens_inline = previous.kind == "Start" and previous.name in _INLINE_CONTAINERS
        if opens_inline or (kind == "End" and name in _INLINE_CONTAINERS):
            if not _is_autolink(previous if opens_inline else event, text):
                yield Substitution(*gap)
        elif (previous.kind, previous.name) == ("Start", "FootnoteDefinition"):
            yield Substitution(*gap)
        elif match := LINK_DEFINITION.search(text, *gap):
            yield Substitution(match.start(), gap[1], PARAGRAPH_BREAK)
        elif name.startswith("Table"):
            yield Substitution(*gap, _TABLE_SEPARATORS.get((kind, name), ""))
        if kind != "End":
            yield from _replace_construct(text, event)
        position, previous = max(position, start if kind == "Start" else end), event


def _replace_construct(text: str, event: _Event) -> Iterator[Substitution]:
    _, name, details, start, end = event
    match name:
        case "CodeBlock" if details != "Indented":
            yield Substitution(start, end, PARAGRAPH_BREAK)
        case "Code" if _is_code_span(text, event):
            yield replace_inline_code(text, start, end, details)
        case "InlineMath" | "DisplayMath" if not _PRICES.fullmatch(text[start : end + 1]):
            yield create_placeholder(text, start, end)
        case "Image" | "FootnoteReference" | "TaskListMarker":
            yield Substitution(start, end)
        case "Link" if _is_own_target(details):
            yield Substitution(start, end, None, Flag.READ_ONLY)
            if text.startswith("[]", end):
                yield Substitution(end, end + 2)
        # A bold first line serves as a heading, which needs a paragraph of its own.
        case "Paragraph" if match := _BOLD_LINE.match(text, start, end):
            yield Substitution(*match.span(2), PARAGRAPH_BREAK)
        case "Heading" if text[start] != "#":
            match = _UNDERLINE.search(text, start, end)
            if match and text.find("\n", start, match.start()) < 0:
                yield Substitution(start, start, HEADING_START)
                yield Substitution(*match.span(), PARAGRAPH_BREAK)


def _is_own_target(link: dict[str, Any]) -> bool:
    """Return whether the text of `link` also names its target, so that a change would break it."""
    return link["link_type"] in ("Shortcut", "Collapsed", {"WikiLink": {"has_pothole": False}})


def _is_autolink(event: _Event, text: str) -> bool:
    """`find_urls` replaces "<https://…>", and an email header needs its "<anna@example.org>"."""
    return event.name == "Link" and text[event.start] == "<"


def _is_code_span(text: str, event: _Event) -> bool:
    """Return False for backticks that open a `quotation', or are apostrophes as in "don`t"."""
    source = text[event.start : event.end].strip("`")
    if not text[event.end : event.end + 1].isalpha():
        return True
    is_apostrophe = text[event.start - 1 : event.start].isalpha()
    return not (is_apostrophe or ("'" in source and source[-1].isspace()))


def _find_embedded_html(
    text: str, events: list[_Event], ranges: list[Offsets]
) -> list[Substitution]:
    substitutions = []
    inline_tags = [(event.start, event.end) for event in events if event.name == "InlineHtml"]
    closed_elements = find_closed_elements(text) if inline_tags else set()
    for start, end in inline_tags:
        match = _START_TAG.match(text, start)
        # "The <script> element" must not hide the rest of the text.
        if match and match[1].lower() in OPAQUE_ELEMENTS - closed_elements:
            substitutions.append(create_placeholder(text, start, end))
        else:
            ranges.append((start, end))
    if not ranges:
        return substitutions
    pieces, position = [], 0
    for start, end in sorted(ranges):
        pieces += [" " * (start - position), text[max(start, position) : end]]
        position = max(position, end)
    return [*substitutions, *find_html_markup(text, "".join(pieces).ljust(len(text)))]
