"""The numerators and denominators of every metric, and the scores that follow."""

import operator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

LABELS = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
    "mentions": "mentions",
}
# BLANC keeps two tallies: of the pairs that corefer, and of those that do not.
TALLIES = ("muc", "bcub", "ceafm", "ceafe", "lea", "mentions", "links", "non_links")


class Tally(NamedTuple):
    """Recall is `recalled / key`, and precision is `correct / response`."""

    recalled: Fraction | int = 0
    key: int = 0
    correct: Fraction | int = 0
    response: int = 0

    def add(self, other: Tally) -> Tally:
        return Tally(*map(operator.add, self, other, strict=True))


@dataclass(frozen=True)
class Counts:
    """Add these with `+`, or with `sum(counts, Counts())`.

    They are exact fractions, so the total does not depend on how a corpus was divided.
    """

    tallies: dict[str, Tally] = field(default_factory=lambda: dict.fromkeys(TALLIES, Tally()))

    def __add__(self, other: Counts) -> Counts:
        return Counts({name: self.tallies[name].add(other.tallies[name]) for name in TALLIES})

    def scores(self) -> dict[str, dict[str, float]]:
        """Return recall, precision and F1 (`r`, `p` and `f`) as fractions, for each of `LABELS`."""
        return {
            metric: dict(zip("rpf", values.tolist(), strict=True))
            for metric, values in self.compute_metrics(self.to_array()).items()
        }

    def to_array(self) -> Floats:
        """Return a row for each of `TALLIES`, for resampling."""
        return np.array([self.tallies[name] for name in TALLIES], dtype=float)

    @staticmethod
    def compute_metrics(arrays: Floats) -> dict[str, Floats]:
        """Return recall, precision and F1 along the last axis, for stacked `to_array` results."""
        rows = dict(zip(TALLIES, np.moveaxis(arrays, -2, 0), strict=True))
        metrics = {name: compute_prf(row) for name, row in rows.items()}
        metrics["conll"] = (metrics["muc"] + metrics["bcub"] + metrics["ceafe"]) / 3
        # A kind of pair that the key lacks does not count.
        in_key = np.stack([rows[name][..., 1:2] > 0 for name in ("links", "non_links")])
        both = np.stack([metrics["links"], metrics["non_links"]])
        metrics["blanc"] = _divide_or_zero((both * in_key).sum(axis=0), in_key.sum(axis=0))
        return {metric: metrics[metric] for metric in LABELS}


def compute_prf(tallies: Floats) -> Floats:
    recalled, key, correct, response = np.moveaxis(tallies, -1, 0)
    recall, precision = _divide_or_zero(recalled, key), _divide_or_zero(correct, response)
    f1 = _divide_or_zero(2 * recall * precision, recall + precision)
    return np.stack([recall, precision, f1], -1)


def _divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    return np.where(denominator > 0, numerator / np.where(denominator > 0, denominator, 1), 0.0)
