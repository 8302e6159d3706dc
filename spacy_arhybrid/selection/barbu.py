"""The hybrid of Barbu (2002), section 5: the proposal that is most probably right wins.

A reconstruction, as the paper does not say how its four factors combine. Here they index one joint
table for each member, and each cell is smoothed toward the cell with one factor fewer. A proposal
that several members make is wrong only if each of them is, which the paper leaves open too.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from wasabi import table

from ..annotation import Annotation
from ..arrays import Floats, Ints
from ..discourse import Discourse, Person
from .calibration import CalibratedSelector
from .predictions import (
    DISTANCES,
    FUNCTIONS,
    TIE_BREAKER,
    Sample,
    classify_distances,
    classify_functions,
    find_non_referential,
    stack_antecedents,
)

CLASSES = ("it/he/she", "they/them", "possessive")
# In order of retention: smoothing drops the last factor first.
FACTORS = {
    "distance": DISTANCES,
    "antecedent function": FUNCTIONS,
    "pronoun class": CLASSES,
    "pronoun function": FUNCTIONS,
}
_SHAPE = tuple(len(values) for values in FACTORS.values())
_CELLS = [
    ", ".join(values[index] for values, index in zip(FACTORS.values(), cell, strict=True))
    for cell in np.ndindex(_SHAPE)
]
# The pseudo-count of the coarser cell's estimate in each cell.
_SMOOTHING = 40


class BarbuHybrid(CalibratedSelector):
    kind = "barbu"

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        super().__init__(state)
        self._set_counts(
            {
                name: np.array([cells.get(cell, "0/0").split("/") for cell in _CELLS], dtype=int)
                for name, cells in (state["members"] if state else {}).items()
            }
        )

    def has_tables(self, voter: str) -> bool:
        return voter in self._counts

    def choose_links(self, discourse: Discourse, predictions: dict[str, Annotation]) -> Annotation:
        names, pronouns, mentions = list(predictions), discourse.pronouns, discourse.mentions
        proposed = stack_antecedents(predictions.values(), pronouns)
        cells = _find_cells(discourse, proposed)
        reliability = np.array([self._reliability[name] for name in names])
        probability = np.take_along_axis(reliability, cells, 1) * (proposed >= 0)
        error_rate = np.where(proposed[:, None] == proposed, 1 - probability, 1).prod(1)
        # Of the members that make the most probable proposal, the most reliable one explains it.
        winner = np.where(error_rate <= error_rate.min(0), probability, -1).argmax(0)
        if TIE_BREAKER in names:
            index = names.index(TIE_BREAKER)
            winner[mentions.is_reflexive[pronouns] & (proposed[index] >= 0)] = index
        linked = proposed.max(0) >= 0
        chosen = winner[linked], linked.nonzero()[0]
        columns = winner[linked], cells[chosen], probability[chosen]
        explanations = [
            _explain_cell(names[member], cell, accuracy)
            for member, cell, accuracy in zip(*(c.tolist() for c in columns), strict=True)
        ]
        non_referential = find_non_referential(discourse, predictions.values(), pronouns[~linked])
        return discourse.annotate(
            pronouns[linked], proposed[chosen], explanations, None, non_referential
        )

    def fit_pronouns(self, samples: Sequence[Sample]) -> None:
        counts = {
            name: self._counts.get(name, 0) + np.zeros((len(_CELLS), 2), dtype=np.intp)
            for name in samples[0].predictions.pronoun
        }
        for example, predictions in samples:
            discourse, pronouns = example.discourse, example.discourse.pronouns
            # Barbu's rates are over anaphors, and her tables exclude reflexives.
            is_counted = example.is_labeled & ~example.is_sparse & example.is_anaphoric
            is_counted &= ~discourse.mentions.is_reflexive
            for name, annotation in predictions.pronoun.items():
                proposed = annotation.antecedent_indices[pronouns]
                rows = is_counted[pronouns] & (proposed >= 0)
                increments = np.stack([example.are_coreferent(pronouns, proposed), rows], axis=1)
                np.add.at(counts[name], _find_cells(discourse, proposed)[rows], increments[rows])
        self._set_counts(counts)
        super().fit_pronouns(samples)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {
            "cell": ", ".join(FACTORS),
            "members": {
                name: {
                    cell: f"{correct}/{total}"
                    for cell, (correct, total) in zip(_CELLS, counts.tolist(), strict=True)
                    if total
                }
                for name, counts in self._counts.items()
            },
        }

    def __str__(self) -> str:
        """Return each member's precision, by one factor at a time."""
        parts = []
        for axis, (factor, values) in enumerate(FACTORS.items()):
            others = tuple(other for other in range(len(_SHAPE)) if other != axis)
            sums = [counts.reshape(*_SHAPE, 2).sum(others) for counts in self._counts.values()]
            rows = [
                [value, *(f"{correct / max(total, 1):.0%} of {total}" for correct, total in cells)]
                for value, *cells in zip(values, *sums, strict=True)
            ]
            parts.append(table(rows, header=[factor, *self._counts], divider=True))
        return "".join(parts)

    def _set_counts(self, counts: dict[str, Ints]) -> None:
        self._counts = counts
        self._reliability = {name: _smooth_counts(cells) for name, cells in counts.items()}


def _find_cells(discourse: Discourse, proposed: Ints) -> Ints:
    mentions, pronouns = discourse.mentions, discourse.pronouns
    is_plural = mentions.person[pronouns] == Person.THEY
    factors = (
        classify_distances(discourse, pronouns, proposed),
        classify_functions(discourse, proposed),
        np.where(mentions.is_possessive[pronouns], 2, is_plural),
        classify_functions(discourse, pronouns),
    )
    return np.asarray(np.ravel_multi_index(factors, _SHAPE))


def _smooth_counts(counts: Ints) -> Floats:
    counts, estimate = counts.reshape(*_SHAPE, 2), np.array(0.5)
    for factor_count in range(len(_SHAPE) + 1):
        summed = counts.sum(tuple(range(factor_count, len(_SHAPE))))
        coarser = estimate[..., None] if factor_count else estimate
        estimate = (summed[..., 0] + _SMOOTHING * coarser) / (summed[..., 1] + _SMOOTHING)
    return estimate.ravel()


@cache
def _explain_cell(member: str, cell: int, precision: float) -> str:
    factor_values = zip(FACTORS, _CELLS[cell].split(", "), strict=True)
    return f"{member} is right {precision:.0%} of the time with " + ", ".join(
        map(": ".join, factor_values)
    )
