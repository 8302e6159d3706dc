"""The layers above the encoder: a word's kind, its antecedents, and its mention's boundaries."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise, product, starmap
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Columns, Floats, Ints, mark_run_starts

LINK_WIDTH = 256
DISTANCE_BUCKET_COUNT = 32
# The head and the word before it, compared with those of the antecedent.
MATCH_SHIFTS = list(product((0, 1), repeat=2))
SPAN_WIDTH = 64
MAX_SPAN_OFFSET = 64
# A word is a candidate, as anaphor and as antecedent, if it heads a mention with this probability.
MIN_MENTION_PROBABILITY = 0.1
# Each anaphor is scored against this many candidates before it, so that the cost is linear.
MAX_ANTECEDENT_COUNT = 384
# Subtracted from the score of a boundary with which the parse gives the mention another head.
_ABOVE_HEAD_PENALTY = 4.0
# Added to the score of the parser's own boundary.
_PARSED_BONUS = 5.0
_BLOCK_SIZE = 96
_MAX_DISTANCE = 2048
_DISTANCE_BUCKETS = np.minimum(
    (3 * np.log2(np.arange(_MAX_DISTANCE).clip(1)) + 1e-3).astype(np.intp),
    DISTANCE_BUCKET_COUNT - 1,
)


class WordKind(IntEnum):
    """The type of the mention that a word heads."""

    NONE = 0
    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3
    OTHER = 4
    CLAUSE = 5


@dataclass(frozen=True, eq=False)
class Candidates(Columns):
    """One row for each word that may head a mention."""

    word: Ints
    kind_probabilities: Floats
    # The projections that score it as an anaphor, as an antecedent, and its boundaries. They
    # are float16, which halves the memory for a long text.
    query: Floats
    key: Floats
    span_query: Floats


class BoundaryHints(NamedTuple):
    # By word: its paragraph, and its depth in the parse.
    paragraphs: Ints
    depths: Ints
    # By candidate: the depth of its head, and the parser's first and last word, or -1.
    head_depths: Ints
    first: Ints
    last: Ints


class Scorers:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = {name: np.ascontiguousarray(weight.T) for name, weight in weights.items()}

    def find_candidates(
        self, blocks: Iterable[Floats], is_pronoun: Bools
    ) -> tuple[Candidates, Floats]:
        """Return the candidates, and every word's key as a mention's boundary."""
        parts, span_keys, word_count = [], [], 0
        for vectors in blocks:
            kinds = _softmax(self._project("kinds", vectors))
            is_kept = kinds[:, WordKind.NONE] < 1 - MIN_MENTION_PROBABILITY
            is_kept |= is_pronoun[word_count : word_count + len(vectors)]
            heads = vectors[is_kept]
            names = "links.anaphor", "links.antecedent", "spans.query"
            projections = (self._project(name, heads).astype(np.float16) for name in names)
            parts.append(
                Candidates(word_count + is_kept.nonzero()[0], kinds[is_kept], *projections)
            )
            span_keys.append(self._apply_linear("spans.key", vectors).astype(np.float16))
            word_count += len(vectors)
        return Candidates.concatenate(parts), np.concatenate(span_keys)

    def _project(self, name: str, vectors: Floats) -> Floats:
        hidden = np.maximum(self._apply_linear(f"{name}.0", vectors), 0)
        return self._apply_linear(f"{name}.2", hidden)

    def _apply_linear(self, name: str, vectors: Floats) -> Floats:
        outputs: Floats = vectors @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return outputs


def score_antecedents(
    candidates: Candidates, doc_indices: Ints, forms: Ints
) -> Iterator[tuple[slice, slice, Floats]]:
    """Yield blocks of anaphors, their antecedents, and scores; "no antecedent" scores 0.

    `doc_indices` and `forms` have one value for each word.
    """
    words, docs = candidates.word, doc_indices[candidates.word]
    doc_starts = doc_indices.searchsorted(docs)
    shifted_forms = [forms[np.maximum(words - shift, doc_starts)] for shift in (0, 1)]
    first_rows = np.maximum(docs.searchsorted(docs), np.arange(len(words)) - MAX_ANTECEDENT_COUNT)
    for start in range(0, len(words), _BLOCK_SIZE):
        rows = slice(start, min(start + _BLOCK_SIZE, len(words)))
        columns = slice(int(first_rows[start]), rows.stop)
        query = candidates.query[rows].astype(np.float32)
        key = candidates.key[columns].astype(np.float32)
        scores = (
            query[:, :LINK_WIDTH] @ key[:, :LINK_WIDTH].T / LINK_WIDTH**0.5 + key[:, LINK_WIDTH]
        )
        distances = words[rows, None] - words[columns]
        buckets = _DISTANCE_BUCKETS.take(distances, mode="clip")
        scores += np.take_along_axis(query, LINK_WIDTH + buckets, axis=1)
        match_weights = query[:, LINK_WIDTH + DISTANCE_BUCKET_COUNT :].T
        for weights, (first, second) in zip(match_weights, MATCH_SHIFTS, strict=True):
            is_match = shifted_forms[first][rows, None] == shifted_forms[second][columns]
            scores += weights[:, None] * is_match
        is_too_far = np.arange(columns.start, columns.stop) < first_rows[rows, None]
        scores[(distances <= 0) | is_too_far] = -np.inf
        yield rows, columns, scores


def find_boundaries(
    candidates: Candidates, span_keys: Floats, hints: BoundaryHints
) -> tuple[Ints, Ints]:
    """Return each mention's first and last word, which lie in the paragraph of its head."""
    paragraphs, depths, head_depths, *parsed = hints
    boundaries = np.empty((2, len(candidates.word)), np.intp)
    offsets = np.arange(MAX_SPAN_OFFSET)
    # A block's mentions are near each other, so one product covers all their boundaries.
    starts = mark_run_starts(candidates.word // 512).nonzero()[0].tolist()
    for rows in starmap(slice, pairwise([*starts, len(candidates.word)])):
        heads = candidates.word[rows]
        low, high = max(heads[0] - MAX_SPAN_OFFSET, 0), heads[-1] + MAX_SPAN_OFFSET
        keys = np.split(span_keys[low:high].astype(np.float32), 2, axis=1)
        queries = np.split(candidates.span_query[rows].astype(np.float32), 2, axis=1)
        for side, (query, key, sign) in enumerate(zip(queries, keys, (-1, 1), strict=True)):
            words = heads[:, None] + sign * offsets
            clipped = words.clip(0, len(span_keys) - 1)
            similarity = np.take_along_axis(query[:, :SPAN_WIDTH] @ key.T, clipped - low, axis=1)
            scores = similarity / SPAN_WIDTH**0.5 + query[:, SPAN_WIDTH:]
            scores[(words != clipped) | (paragraphs[clipped] != paragraphs[heads, None])] = -np.inf
            is_above_head = np.minimum.accumulate(depths[clipped], axis=1) < head_depths[rows, None]
            scores -= _ABOVE_HEAD_PENALTY * is_above_head
            scores += _PARSED_BONUS * (words == parsed[side][rows, None])
            boundaries[side, rows] = heads + sign * scores.argmax(1)
    return boundaries[0], boundaries[1]


def _softmax(scores: Floats) -> Floats:
    exponentials: Floats = np.exp(scores - scores.max(1, keepdims=True))
    return exponentials / exponentials.sum(1, keepdims=True)
