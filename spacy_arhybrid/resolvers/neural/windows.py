"""Overlapping windows of pieces. Each piece is read from one window, with context around it."""

from collections.abc import Iterator
from typing import NamedTuple

# A window's start and end markers.
MARKER_COUNT = 2


class WindowShape(NamedTuple):
    """The maximum width, with the markers, and the minimum context, in pieces."""

    width: int
    left_context: int
    right_context: int


class Window(NamedTuple):
    """The pieces `[start, end)`, of which `[read_start, read_end)` are read from this window."""

    start: int
    read_start: int
    read_end: int
    end: int


def split_into_windows(piece_count: int, shape: WindowShape) -> Iterator[Window]:
    """Yield the fewest windows that cover the pieces, all of about the same width."""
    overlap = shape.left_context + shape.right_context
    stride = shape.width - MARKER_COUNT - overlap
    window_count = max(1, -((overlap - piece_count) // stride))
    read_start = 0
    for index in range(1, window_count + 1):
        end = overlap + (piece_count - overlap) * index // window_count
        read_end = end if index == window_count else end - shape.right_context
        yield Window(max(read_start - shape.left_context, 0), read_start, read_end, end)
        read_start = read_end
