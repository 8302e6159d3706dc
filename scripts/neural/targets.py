"""Training targets: the same arrays for gold annotations and for a teacher's predictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_arhybrid.resolvers.neural.scorers import WordKind

from .documents import UNKNOWN, Document

TARGET_COUNT = 4
NO_ANTECEDENT = -1
# Probabilities are stored as bytes, in steps of 1/16 of a natural logarithm.
LOG_SCALE = 16
MIN_STORED_PROBABILITY = 1e-3


class Targets(NamedTuple):
    """One row for each candidate: a word that may head a mention.

    A cluster's id is the row of its first mention. A row of `cluster_weights` or `kinds` that is
    all zero carries no loss, and neither does an `UNKNOWN` span offset.
    """

    candidates: np.ndarray  # word indices, ascending
    clusters: np.ndarray  # the cluster that each candidate belongs to
    target_clusters: np.ndarray  # [rows, TARGET_COUNT]: clusters to link to, or NO_ANTECEDENT
    cluster_weights: np.ndarray  # [rows, TARGET_COUNT]: their probabilities
    kinds: np.ndarray  # [rows, len(WordKind)]: probabilities
    span_offsets: np.ndarray  # [rows, 2]: the distances from the head to the first and last word


def build_gold_targets(document: Document, *, is_broad: bool = False) -> Targets:
    """Return targets with every word as a candidate. `is_broad` selects GUM's own scheme."""
    word_count = len(document.words)
    targets = Targets(
        np.arange(word_count),
        np.arange(word_count),
        np.full((word_count, TARGET_COUNT), NO_ANTECEDENT),
        np.zeros((word_count, TARGET_COUNT), np.float32),
        np.zeros((word_count, len(WordKind)), np.float32),
        np.full((word_count, 2), UNKNOWN),
    )
    if document.choice:
        pronoun, *options = document.choice
        for column, option in enumerate(options):
            indices = np.flatnonzero(np.array(document.words[:pronoun]) == document.words[option])
            if len(indices):
                targets.clusters[indices] = targets.target_clusters[pronoun, column] = indices[0]
        targets.cluster_weights[pronoun, 0] = 1
    if document.is_complete:
        targets.cluster_weights[:, 0] = targets.kinds[:, WordKind.NONE] = 1
    elif is_broad:
        return targets._replace(cluster_weights=np.zeros_like(targets.cluster_weights))
    first_heads: dict[int, int] = {}
    for mention in document.mentions:
        head, cluster = mention.head, mention.broad_cluster if is_broad else mention.cluster
        targets.cluster_weights[head, 0] = 1
        if cluster != UNKNOWN and first_heads.setdefault(cluster, head) != head:
            targets.clusters[head] = targets.target_clusters[head, 0] = first_heads[cluster]
        if mention.kind != UNKNOWN:
            targets.kinds[head] = np.arange(len(WordKind)) == mention.kind
            targets.span_offsets[head] = head - mention.first, mention.last - head
    return targets


def compress_probabilities(probabilities: np.ndarray) -> np.ndarray:
    steps = np.round(-LOG_SCALE * np.log(probabilities.clip(MIN_STORED_PROBABILITY, 1)))
    return np.where(probabilities > MIN_STORED_PROBABILITY, steps, 255).astype(np.uint8)


def expand_probabilities(steps: np.ndarray, temperature: float) -> np.ndarray:
    table = np.exp(-np.arange(256, dtype=np.float32) / (LOG_SCALE * temperature))
    table[255] = 0
    weights = table[steps]
    return weights / weights.sum(1, keepdims=True).clip(1e-6)


def write_targets(path: Path, documents: Sequence[Targets]) -> None:
    columns = Targets(*map(np.concatenate, zip(*documents, strict=True)))
    is_kept = columns.cluster_weights > MIN_STORED_PROBABILITY
    np.savez(
        path,
        row_counts=[len(targets.candidates) for targets in documents],
        candidates=columns.candidates.astype(np.int16),
        clusters=columns.clusters.astype(np.int16),
        target_clusters=np.where(is_kept, columns.target_clusters, NO_ANTECEDENT).astype(np.int16),
        cluster_weights=compress_probabilities(columns.cluster_weights),
        kinds=compress_probabilities(columns.kinds),
        span_offsets=columns.span_offsets.astype(np.int8),
    )


def read_targets(path: Path, temperature: float = 1.0) -> list[Targets]:
    """Return each document's targets, with the probabilities softened by `temperature`."""
    with np.load(path) as archive:
        arrays = dict(archive)
    for name in ("cluster_weights", "kinds"):
        arrays[name] = expand_probabilities(arrays[name], temperature)
    boundaries = np.cumsum(arrays["row_counts"])[:-1]
    columns = [np.split(arrays[name], boundaries) for name in Targets._fields]
    return list(map(Targets._make, zip(*columns, strict=True)))
