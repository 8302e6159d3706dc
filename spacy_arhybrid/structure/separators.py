"""The plain text that stands for the boundary of a block, such as an HTML element."""

from collections.abc import Iterable

from .substitutions import Substitution, remove_overlaps

LINE_BREAK = "\n"
PARAGRAPH_BREAK = "\n\n"
HEADING_START = "\n\n# "
# A table cell is an item too: as a paragraph, a short one would be read as a heading.
ITEM_START = "\n\n- "
_SEPARATORS = frozenset((LINE_BREAK, PARAGRAPH_BREAK, HEADING_START, ITEM_START))


def merge_separators(text: str, substitutions: Iterable[Substitution]) -> list[Substitution]:
    """Merge each run of separators, removals and whitespace into one substitution."""
    merged: list[Substitution] = []
    for substitution in remove_overlaps(substitutions):
        start, end, separator, flags = substitution
        if separator is None or separator not in _SEPARATORS:
            merged.append(substitution)
            continue
        while end < len(text) and text[end].isspace():
            end += 1
        while True:
            previous_end = merged[-1].end if merged else 0
            while start > previous_end and text[start - 1].isspace():
                start -= 1
            if not merged or start > previous_end or merged[-1].text not in {"", *_SEPARATORS}:
                break
            previous = merged.pop()
            start, separator = previous.start, _combine_separators(previous.text or "", separator)
        if separator == LINE_BREAK and text.count("\n", start, end) > 1:
            separator = PARAGRAPH_BREAK
        merged.append(Substitution(start, end, separator, flags))
    if merged and merged[-1].end == len(text) and merged[-1].text in _SEPARATORS:
        merged[-1] = merged[-1]._replace(text="")
    if merged and merged[0].start == 0 and merged[0].text:
        merged[0] = merged[0]._replace(text=merged[0].text.lstrip("\n"))
    return merged


def _combine_separators(first: str, second: str) -> str:
    if second == LINE_BREAK and first:
        return PARAGRAPH_BREAK if first == LINE_BREAK else first
    # An item may start with a paragraph.
    return first if (first, second) == (ITEM_START, PARAGRAPH_BREAK) else second
