"""Mentions as columns of character offsets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np

from ..arrays import Bools, Columns, Ints

# The index of a span's first character, and that of the character after its last.
type Offsets = tuple[int, int]

UNKNOWN = -1


class MentionKind(IntEnum):
    """The kinds below NOUN are personal pronouns. NOUN is any other phrase but a name."""

    THIRD_PERSON = 0
    PARTICIPANT = 1
    NOUN = 2
    NAME = 3
    # A verb or a clause, which a pronoun can stand for but which is nobody's referent.
    CLAUSE = 4


@dataclass(frozen=True, eq=False)
class Mentions(Columns):
    """One row for each mention of one text, or of a batch of texts."""

    # The index of the mention's text in the batch, and its offsets in that text.
    doc: Ints
    start: Ints
    end: Ints
    # The head word's offsets, or UNKNOWN. A coordination's head is its conjunction.
    head_start: Ints
    head_end: Ints
    # A `MentionKind`; NOUN where it is not known.
    kind: Ints
    # How well the mention names its entity; higher is better.
    name_rank: Ints

    @classmethod
    def from_spans(
        cls,
        spans: Sequence[Offsets],
        heads: Mapping[Offsets, Offsets] | None = None,
        doc_indices: Sequence[int] | None = None,
    ) -> Self:
        """Return mentions of unknown kind, by default all in the text with index 0."""
        start, end = _build_columns(spans, len(spans))
        unknown = UNKNOWN, UNKNOWN
        head_spans = map(heads.get, spans, repeat(unknown)) if heads else repeat(unknown)
        head_start, head_end = _build_columns(head_spans, len(spans))
        doc = np.array([0] * len(spans) if doc_indices is None else doc_indices, np.intp)
        name_rank = np.zeros(len(spans), np.intp)
        kind = name_rank + MentionKind.NOUN.value
        return cls(doc, start, end, head_start, head_end, kind, name_rank)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def spans(self) -> list[Offsets]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    @cached_property
    def heads(self) -> dict[Offsets, Offsets]:
        """The head word's offsets, for each span whose head is known."""
        rows = zip(self.spans, self.head_start.tolist(), self.head_end.tolist(), strict=True)
        return {span: (start, end) for span, start, end in rows if start != UNKNOWN}

    @cached_property
    def without_heads(self) -> Self:
        """The same spans of one text, with unknown heads and kinds."""
        return self.from_spans(self.spans)

    @cached_property
    def is_pronoun(self) -> Bools:
        return self.kind < MentionKind.NOUN.value

    def merge_duplicates(self) -> tuple[Self, Ints]:
        """Return one text's distinct spans, and each row's index among them. The last row wins."""
        last_rows = {span: row for row, span in enumerate(self.spans)}
        indices = {span: index for index, span in enumerate(last_rows)}
        distinct = self.take(np.array(list(last_rows.values()), np.intp))
        return distinct, np.array([indices[span] for span in self.spans], np.intp)


def _build_columns(spans: Iterable[Offsets], span_count: int) -> Ints:
    return np.fromiter(chain.from_iterable(spans), np.intp, 2 * span_count).reshape(-1, 2).T


def get_text_order(mention: Offsets) -> tuple[int, int]:
    """Return a sort key: by start, and "his mother" before "his"."""
    return mention[0], -mention[1]
