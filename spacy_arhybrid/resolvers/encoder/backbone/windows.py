"""Splits a document into overlapping windows of word pieces."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Ints
from .words import EncoderInput, select_range
lazy from .tokenizer import PieceTokenizer

# The maximum number of pieces in a window, besides its start and end markers.
WINDOW_PIECES = 254
# The minimum context before the first word that a window owns.
CONTEXT_PIECES = 64
# How many pieces a window's start and end may move to align with a sentence boundary.
START_TOLERANCE = 24
END_TOLERANCE = 48
# A piece has at least one byte, so a word truncated to this length always fits after its context.
WORD_BYTES = 48


@dataclass(frozen=True)
class Window:
    """The words `[start, stop)`, of which those before `first_owned` are only context."""

    start: int
    first_owned: int
    stop: int
    focus: Ints
    # The vocabulary IDs of the pieces, markers included, and each word's range of them.
    # Neighbours can share a piece: spaCy's "do" + "n't" is the encoder's "don" + "'t".
    pieces: Ints
    piece_starts: Ints
    piece_stops: Ints


def split_into_windows(
    document: EncoderInput, tokenizer: PieceTokenizer, offset: int = 0
) -> Iterator[Window]:
    """Yield the windows of `document`, whose first word has the index `offset`."""
    pieces, starts, stops = _tokenize_words(document, tokenizer)
    for start, first_owned, stop in compute_window_bounds(stops - starts, document.sentence_starts):
        piece_offset = starts[start] - 1
        window_pieces = pieces[starts[start] : stops[stop - 1]]
        yield Window(
            start + offset,
            first_owned + offset,
            stop + offset,
            select_range(document.focus, first_owned, stop) + offset,
            np.concatenate([[tokenizer.start_id], window_pieces, [tokenizer.end_id]]),
            starts[start:stop] - piece_offset,
            stops[start:stop] - piece_offset,
        )


def compute_window_bounds(sizes: Ints, sentence_starts: Bools) -> Iterator[tuple[int, int, int]]:
    """Yield each window's `start`, `first_owned` and `stop`, for words of `sizes` pieces."""
    boundaries = np.concatenate([[0], sizes.cumsum()])
    sentences = sentence_starts.nonzero()[0]

    def find_word_at(piece: int) -> int:
        return max(int(boundaries.searchsorted(piece, "right")) - 1, 0)

    def snap_to_sentence_start(word: int, tolerance: int) -> int:
        nearby_starts = select_range(
            sentences, int(boundaries.searchsorted(boundaries[word] - tolerance)), word + 1
        )
        return int(nearby_starts[-1]) if len(nearby_starts) else word

    stop = 0
    while stop < len(sizes):
        first_owned = stop
        start = snap_to_sentence_start(
            find_word_at(boundaries[first_owned] - CONTEXT_PIECES), START_TOLERANCE
        )
        stop = find_word_at(boundaries[start] + WINDOW_PIECES)
        if stop < len(sizes):
            stop = snap_to_sentence_start(stop, END_TOLERANCE)
        yield start, first_owned, stop


def _tokenize_words(document: EncoderInput, tokenizer: PieceTokenizer) -> tuple[Ints, Ints, Ints]:
    """Return the document's piece IDs, and each word's start and stop index in them."""
    # The words are joined again, as the encoder was trained on running text.
    parts = [
        " " * has_space + word.encode(errors="replace")[:WORD_BYTES].decode(errors="ignore")
        for word, has_space in zip(
            document.words, [False, *document.spaces[:-1].tolist()], strict=True
        )
    ]
    word_offsets = np.cumsum([0, *(len(part.encode()) for part in parts)])
    piece_ids, end_offsets = tokenizer.encode("".join(parts))
    return (
        piece_ids,
        end_offsets.searchsorted(word_offsets[:-1], "right"),
        end_offsets.searchsorted(word_offsets[1:], "left") + 1,
    )
