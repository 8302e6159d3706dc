"""Intervals and tests. Documents are the sampling unit, since their pronouns are correlated."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats, Ints

ROUND_COUNT = 2000
# Samples are generated in blocks of about this many numbers, to bound memory on a large corpus.
_BLOCK_SIZE = 500_000

# From counts that were summed over documents, along the last axis, to a score.
Statistic = Callable[[Floats], Floats]


def compute_ratio(counts: Floats) -> Floats:
    """Return the statistic of a numerator and a denominator. It is 0 where there are no cases."""
    return counts[..., 0] / np.where(counts[..., 1] > 0, counts[..., 1], 1)


def compute_bootstrap_interval(
    counts: Floats, statistic: Statistic = compute_ratio
) -> tuple[float, float] | None:
    """Return the 95% percentile interval, from a row of counts for each document.

    Documents without cases are left out. None if fewer than two remain.
    """
    counts = counts[counts.any(axis=1)]
    row_count = len(counts)
    if row_count < 2:
        return None
    random = np.random.default_rng(0)
    samples = (random.integers(row_count, size=shape) for shape in _split_rounds(row_count))
    scores = np.concatenate([statistic(_count_draws(sample) @ counts) for sample in samples])
    low, high = np.percentile(scores, (2.5, 97.5))
    return float(low), float(high)


def compute_paired_p_value(
    first: Floats, second: Floats, statistic: Statistic = compute_ratio
) -> float:
    """Return the two-sided p-value of the difference between two systems on the same documents.

    An approximate randomisation test: each round swaps the systems on a random half.
    """
    first_total, second_total = first.sum(axis=0), second.sum(axis=0)
    observed = abs(statistic(first_total) - statistic(second_total))
    random = np.random.default_rng(0)
    swaps = (random.integers(2, size=shape) for shape in _split_rounds(len(first)))
    shifts = np.concatenate([swap @ (second - first) for swap in swaps])
    differences = np.abs(statistic(first_total + shifts) - statistic(second_total - shifts))
    return (int((differences >= observed - 1e-12).sum()) + 1) / (ROUND_COUNT + 1)


def _count_draws(sample: Ints) -> Floats:
    """Return how often each round, a row of `sample`, draws each document."""
    offsets = np.arange(0, sample.size, sample.shape[1])[:, None]
    draw_counts = np.bincount((sample + offsets).ravel(), minlength=sample.size)
    return draw_counts.reshape(sample.shape).astype(float)


def _split_rounds(row_count: int) -> Iterator[tuple[int, int]]:
    step = max(1, _BLOCK_SIZE // max(row_count, 1))
    return ((min(step, ROUND_COUNT - start), row_count) for start in range(0, ROUND_COUNT, step))
