"""Compresses a pipeline's word vectors with PCA and 8-bit quantization."""

from collections.abc import Iterable

import numpy as np
import spacy
import typer

from ..arrays import Floats, Ints
from ..discourse.lexicon import STORED_LENGTH

_MAX_WORD_COUNT = 25_000
_DIMENSION_COUNT = 64
# The principal axes are fitted on the most frequent words.
_PCA_WORD_COUNT = 12_000


def compress_vectors(model: str, words_by_frequency: Iterable[str]) -> tuple[dict[str, int], Ints]:
    """Return each word's row index, from 1, and the int8 table of principal components."""
    vocab = spacy.load(model).vocab
    words = [word for word in words_by_frequency if vocab.has_vector(word)][:_MAX_WORD_COUNT]
    if not words:
        raise typer.BadParameter(f"{model} has no word vectors. Use en_core_web_lg.")
    vectors = _normalize_rows(
        np.array([vocab.get_vector(word) for word in words], dtype=np.float64)
    )
    vectors -= vectors[:_PCA_WORD_COUNT].mean(0)
    axes = np.linalg.svd(vectors[:_PCA_WORD_COUNT], full_matrices=False)[2][:_DIMENSION_COUNT]
    # The sign of a singular vector is arbitrary, and varies between LAPACK builds.
    axes *= np.sign(axes.sum(1, keepdims=True))
    table = np.zeros((len(words) + 1, _DIMENSION_COUNT), dtype=np.int8)
    table[1:] = (STORED_LENGTH * _normalize_rows(vectors @ axes.T)).round()
    return {word: row for row, word in enumerate(words, 1)}, table


def _normalize_rows(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / lengths
