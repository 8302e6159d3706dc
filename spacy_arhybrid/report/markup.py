"""Text as HTML, with marked spans that may nest or cross."""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from html import escape
from typing import NamedTuple

from markupsafe import Markup


class Mark(NamedTuple):
    """A range of text to wrap in a span element."""

    start: int
    end: int
    attributes: dict[str, str]
    # A subscript after the stretch.
    label: str = ""


def render_marks(text: str, marks: Iterable[Mark]) -> Markup:
    """Return the escaped `text` with a span for each mark. A crossing mark is split."""
    pending = [(mark.start, -mark.end, order, mark) for order, mark in enumerate(marks)]
    heapify(pending)
    # The end and the closing tags of each open span, innermost last.
    open_spans: list[tuple[int, str]] = []
    parts: list[str] = []
    offset = 0
    while pending or open_spans:
        if open_spans and (not pending or open_spans[-1][0] <= pending[0][0]):
            position, tags = open_spans.pop()
        else:
            position, _, order, mark = heappop(pending)
            if open_spans and (parent_end := open_spans[-1][0]) < mark.end:
                heappush(pending, (parent_end, -mark.end, order, mark))
                open_spans.append((parent_end, "</span>"))
            else:
                label = mark.label and f"<sub>{escape(mark.label)}</sub>"
                open_spans.append((mark.end, f"{label}</span>"))
            pairs = (f'{name}="{escape(value)}"' for name, value in mark.attributes.items())
            tags = f"<span {' '.join(pairs)}>"
        parts += escape(text[offset:position], quote=False), tags
        offset = position
    parts.append(escape(text[offset:], quote=False))
    return Markup("".join(parts))
