"""A Doc's annotation as one array, from which a Doc with other tokens is built."""

from typing import cast

import numpy as np
from spacy import attrs
from spacy.tokens import Doc
from thinc.types import Ints2d

from ...arrays import Ints

ATTRIBUTES: list[int | str] = [
    *(attrs.HEAD, attrs.TAG, attrs.POS, attrs.DEP, attrs.MORPH, attrs.LEMMA),
    *(attrs.ENT_IOB, attrs.ENT_TYPE, attrs.ENT_ID, attrs.ENT_KB_ID),
]


class Column:
    """The index of each of `ATTRIBUTES`."""

    HEAD, TAG, POS, DEP, MORPH, LEMMA, ENT_IOB, ENT_TYPE, ENT_ID, ENT_KB_ID = range(10)


class Iob:
    MISSING, INSIDE, OUTSIDE, BEGIN = range(4)


def read_table(doc: Doc) -> Ints:
    """Return the `ATTRIBUTES` of each token."""
    # spaCy's stubs declare floats.
    return cast(Ints, doc.to_array(ATTRIBUTES))


def get_token_offsets(doc: Doc) -> Ints:
    """Return two rows: each token's start and end."""
    return doc.to_array([attrs.IDX, attrs.LENGTH]).astype(np.intp).cumsum(axis=1).T


def get_heads(table: Ints) -> Ints:
    return np.arange(len(table)) + table[:, Column.HEAD].view(np.int64)


def set_heads(table: Ints, heads: Ints) -> None:
    table[:, Column.HEAD] = (heads - np.arange(len(table))).astype(np.int64).view(np.uint64)


def set_labels(table: Ints, row: int, doc: Doc, labels: tuple[str, str, str]) -> None:
    """Set the tag, part of speech and dependency label at `row`, and clear the morphology."""
    table[row, Column.TAG : Column.MORPH] = [doc.vocab.strings.add(label) for label in labels]
    table[row, Column.MORPH : Column.ENT_IOB] = 0


def build_doc(source: Doc, text: str, starts: Ints, ends: Ints, table: Ints) -> Doc:
    """Return a Doc in the vocabulary of `source`, with the tokens `starts:ends` of `text`."""
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    spaces = (np.append(starts[1:], len(text)) > ends).tolist()
    return Doc(source.vocab, words, spaces).from_array(ATTRIBUTES, cast(Ints2d, table))
