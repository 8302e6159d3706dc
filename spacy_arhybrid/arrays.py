"""Array types and vectorized helper functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Bools = NDArray[np.bool_]
Strings = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class Columns:
    """The base of a dataclass whose fields are arrays of one length."""

    @property
    def columns(self) -> list[np.ndarray]:
        return [getattr(self, name) for name in self.__dataclass_fields__]

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(*(column[rows] for column in self.columns))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(part.columns for part in parts), strict=True)))


def find_roots(parent: Ints) -> Ints:
    """Return the root of each row in `parent`, a forest whose roots are their own parents."""
    # Pointer doubling takes log(depth) iterations; the bound terminates it on a cycle.
    for _ in range(len(parent).bit_length()):
        grandparent = parent[parent]
        # For a short column this is several times faster than numpy's own comparison.
        if grandparent.tobytes() == parent.tobytes():
            break
        parent = grandparent
    return parent


def expand_ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Return the values of the ranges `[start, start + count)`, and each value's range index."""
    owner = np.arange(len(counts)).repeat(counts)
    return np.arange(len(owner)) + (starts - counts.cumsum() + counts)[owner], owner


def mark_run_starts(groups: Ints) -> Bools:
    """Return whether each row starts a run of equal values."""
    is_start = np.empty(len(groups), dtype=bool)
    is_start[:1], is_start[1:] = True, groups[1:] != groups[:-1]
    return is_start


def find_best_rows(groups: Ints, scores: Floats | Ints) -> Ints:
    """Return the row with the highest score in each run of `groups`. The last wins a tie."""
    if not len(groups):
        return np.zeros(0, dtype=np.intp)
    is_start = mark_run_starts(groups)
    starts = is_start.nonzero()[0]
    is_best = scores == np.maximum.reduceat(scores, starts)[is_start.cumsum() - 1]
    return np.maximum.reduceat(np.where(is_best, np.arange(len(groups)), 0), starts)


def scatter(size: int, rows: Ints, values: Ints | int, default: int = -1) -> Ints:
    """Return a column of `default` with `values` at `rows`. The last value of a row wins."""
    column = np.empty(size, dtype=np.intp)
    column.fill(default)
    column[rows] = values
    return column


def build_mask(size: int, rows: Ints) -> Bools:
    """Return a column of length `size` that is true at `rows`."""
    column = np.zeros(size, dtype=bool)
    column[rows] = True
    return column


def renumber_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Return `np.unique(rows, return_inverse=True)` in time linear in the range of `rows`."""
    if not len(rows):
        return rows, rows
    offsets = rows - (minimum := rows.min())
    is_used = build_mask(offsets.max() + 1, offsets)
    return is_used.nonzero()[0] + minimum, (is_used.cumsum() - 1)[offsets]


def count_earlier(keys: Ints, mask: Bools | None = None) -> Ints:
    """Return, for each row, the number of earlier rows with its key that `mask` selects."""
    order = keys.argsort(kind="stable")
    weights = np.ones(len(keys), dtype=np.intp) if mask is None else mask[order]
    prefix_sums = weights.cumsum() - weights
    counts = np.empty(len(keys), dtype=np.intp)
    counts[order] = prefix_sums - np.maximum.accumulate(prefix_sums * mark_run_starts(keys[order]))
    return counts


def find_previous_rows(keys: Ints) -> Ints:
    """Return, for each row, the latest earlier row with its key, or -1."""
    order = keys.argsort(kind="stable")
    repeats = (~mark_run_starts(keys[order])).nonzero()[0]
    return scatter(len(keys), order[repeats], order[repeats - 1])


def combine_keys(hashes: Ints, *columns: Ints | Bools) -> Ints:
    """Return one hash for each row of `hashes` and of `columns` of small integers."""
    key = hashes.astype(np.uint64)
    for column in columns:
        key = key * np.uint64(1_000_003) + column.astype(np.uint64)
    return key
