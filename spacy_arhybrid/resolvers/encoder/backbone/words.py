"""The encoder's input and output types."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ....arrays import Bools, Ints, mark_run_starts
from ....pronouns import THIRD_PERSON_FORMS


class EncoderInput(NamedTuple):
    """A batch of documents, without whitespace tokens: the first arguments of `Encoder.read`."""

    words: Sequence[str]
    # Whether whitespace follows each word.
    spaces: Bools
    # The document index of each word.
    segments: Ints
    sentence_starts: Bools
    # The sorted indices of the words whose attention is kept.
    focus: Ints

    @classmethod
    def from_docs(cls, docs: Iterable[Doc]) -> Self:
        """Return the non-whitespace tokens of `docs`, with third-person pronouns as `focus`."""
        words: list[str] = []
        spaces: list[bool] = []
        segments: list[int] = []
        sentence_starts: list[bool] = []
        for doc_index, doc in enumerate(docs):
            is_sentence_start = True
            for token in doc:
                is_sentence_start = is_sentence_start or bool(token.is_sent_start)
                if not token.is_space:
                    words.append(token.text)
                    spaces.append(bool(token.whitespace_))
                    segments.append(doc_index)
                    sentence_starts.append(is_sentence_start)
                    is_sentence_start = False
                elif segments and segments[-1] == doc_index:
                    spaces[-1] = True
        return cls(
            words,
            np.array(spaces, dtype=bool),
            np.array(segments, dtype=np.intp),
            np.array(sentence_starts, dtype=bool),
            np.flatnonzero([word.lower() in THIRD_PERSON_FORMS for word in words]),
        )

    def split_documents(self) -> Iterator[tuple[int, EncoderInput]]:
        """Yield each document's start index, and its input with indices relative to that."""
        boundaries = [*mark_run_starts(self.segments).nonzero()[0].tolist(), len(self.words)]
        for start, stop in pairwise(boundaries):
            rows = slice(start, stop)
            columns = self.spaces[rows], self.segments[rows], self.sentence_starts[rows]
            yield (
                start,
                EncoderInput(
                    self.words[rows], *columns, select_range(self.focus, start, stop) - start
                ),
            )


@dataclass(frozen=True)
class WindowOutput:
    """The encoder's output for one window: the words `[start, stop)` of the batch.

    The window owns the words from `first_owned` on; those before it are context. Attention is
    stored as `255 * sqrt(weight)`, averaged over the pieces of the word that attends and summed
    over those of the word attended to. Heads are numbered layer by layer.
    """

    start: int
    first_owned: int
    stop: int
    # The indices of the focus words that the window owns.
    focus: Ints
    # (focus, stop - start, heads): from the focus word to each word, and the reverse.
    outgoing: NDArray[np.uint8]
    incoming: NDArray[np.uint8]
    # (focus, heads): to the start marker, which acts as an attention sink.
    start_attention: NDArray[np.uint8]
    # (stop - start, 2, width): after two thirds of the layers, and before the last one.
    states: NDArray[np.float16]

    def shift_indices(self, offset: int) -> Self:
        """Return a copy with `offset` added to every word index."""
        return replace(
            self,
            start=self.start + offset,
            first_owned=self.first_owned + offset,
            stop=self.stop + offset,
            focus=self.focus + offset,
        )


def select_range(indices: Ints, start: int, stop: int) -> Ints:
    """Return the sorted `indices` that are in `[start, stop)`."""
    return indices[indices.searchsorted(start) : indices.searchsorted(stop)]
