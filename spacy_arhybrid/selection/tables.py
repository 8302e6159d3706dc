"""Reliability tables in log-odds, fitted together by logistic regression."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from wasabi import table
lazy from scipy.optimize import minimize

from ..arrays import Bools, Floats, Ints
from ..resolvers.supervision import LabeledDiscourse

# The L2 penalty on a cell's distance from its prior value.
L2_PENALTY = 3.0
# The sample weight of partial gold, which labels only people or only hard cases.
_PARTIAL_WEIGHT = 0.3


class ReliabilityTables:
    """For each member, a row for each stance, and a column for each level and each class.

    A member's weight for an outcome is the sum of two cells in the row of its stance toward that
    outcome: that of its level, such as its confidence, and that of the anaphor's class.
    """

    def __init__(
        self,
        stances: Sequence[str],
        levels: Sequence[str],
        classes: Sequence[str],
        state: dict[str, Any],
    ) -> None:
        self._stances, self._levels, self._classes = stances, levels, classes
        self._columns = (*levels, *classes)
        self._shape = len(stances), len(levels), len(classes)
        self._cells = {
            name: np.array([[rows[s].get(c, 0.0) for c in self._columns] for s in stances])
            for name, rows in state.items()
        }
        self._descriptions: dict[tuple[str, int], str] = {}

    def __contains__(self, member: str) -> bool:
        return member in self._cells

    def find_cells(self, stances: Ints, levels: Ints, classes: Ints) -> Ints:
        """Return [2, ...]: indices in the flattened tables. Members are the last axis but one."""
        members = np.arange(stances.shape[-2])[:, None]
        rows = (members * len(self._stances) + stances) * len(self._columns)
        return np.array([rows + levels, rows + len(self._levels) + classes])

    def compute_weights(self, members: Sequence[str], cells: Ints) -> Floats:
        return np.array([self._cells[name] for name in members]).ravel()[cells].sum(0)

    def explain(
        self, members: Sequence[str], stances: Ints, levels: Ints, classes: Ints
    ) -> list[str]:
        """Return each anaphor's class, and each member's stance, level and weight for it."""
        keys = np.ravel_multi_index((stances, levels, classes), self._shape).tolist()
        by_member = []
        for name, member_keys in zip(members, keys, strict=True):
            phrases = {key: self._describe_cell(name, key) for key in set(member_keys)}
            by_member.append([phrases[key] for key in member_keys])
        return [
            f"{self._classes[index]}: {'; '.join(phrases)}"
            for index, *phrases in zip(classes.tolist(), *by_member, strict=True)
        ]

    def _describe_cell(self, member: str, key: int) -> str:
        if (member, key) not in self._descriptions:
            stance, level, anaphor_class = map(int, np.unravel_index(key, self._shape))
            row = self._cells[member][stance]
            weight = round(row[level] + row[len(self._levels) + anaphor_class], 1) + 0
            description = f"{member} {self._stances[stance]} ({self._levels[level]}) {weight:+.1f}"
            self._descriptions[member, key] = description
        return self._descriptions[member, key]

    def fit(
        self,
        members: Sequence[str],
        cells: list[Ints],
        labels: list[Bools],
        weights: list[Floats],
        l2_penalty: float = L2_PENALTY,
    ) -> None:
        """Replace the tables by those of `members`, with the present ones as the prior."""
        empty = np.zeros((len(self._stances), len(self._columns)))
        prior = np.array([self._cells.get(name, empty) for name in members])
        fitted = fit_logistic(
            prior.ravel(), np.vstack(cells), np.hstack(labels), np.hstack(weights), l2_penalty
        ).reshape(prior.shape)
        self._cells = dict(zip(members, fitted.round(3), strict=True))
        self._descriptions = {}

    def get_state(self) -> dict[str, Any]:
        return {
            name: {
                stance: {key: cell for key, cell in zip(self._columns, row, strict=True) if cell}
                for stance, row in zip(self._stances, cells.tolist(), strict=True)
            }
            for name, cells in self._cells.items()
        }

    def __str__(self) -> str:
        parts = []
        for name, cells in self._cells.items():
            rows = [
                [column, *(f"{cell:+.2f}" if cell else "" for cell in values)]
                for column, values in zip(self._columns, cells.T, strict=True)
                if values.any()
            ]
            parts.append(table(rows, header=[name, *self._stances], divider=True, max_col=40))
        return "".join(parts)


def flatten_cells(cells: Ints, is_used: Bools) -> Ints:
    """From [2, outcomes, members, anaphors], return one row of cells for each used outcome."""
    return np.concatenate(cells, axis=1).transpose(0, 2, 1)[is_used]


def compute_probabilities(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


def compute_sample_weights(example: LabeledDiscourse, rows: Ints) -> Floats:
    """Return the weight in the loss of each mention in `rows`."""
    return np.where(example.is_complete[rows], 1.0, _PARTIAL_WEIGHT)


def fit_logistic(
    prior: Floats, cells: Ints, labels: Bools, weights: Floats, l2_penalty: float = L2_PENALTY
) -> Floats:
    """Return cell values near `prior`. `cells` has a row of indices per sample, padded with -1."""
    indices = cells.ravel() + 1
    return _minimize_log_loss(
        prior,
        lambda values: np.append(values, 0)[cells].sum(1),
        lambda errors: np.bincount(indices, errors.repeat(cells.shape[1]), len(prior) + 1)[1:],
        labels,
        weights,
        l2_penalty,
    )


def fit_numeric_logistic(
    prior: Floats,
    features: Floats,
    offsets: Floats,
    labels: Bools,
    weights: Floats,
    l2_penalty: float,
) -> Floats:
    """Return coefficients near `prior`, for the log-odds `offsets + features @ coefficients`."""
    return _minimize_log_loss(
        prior,
        lambda values: offsets + features @ values,
        lambda errors: errors @ features,
        labels,
        weights,
        l2_penalty,
    )


def _minimize_log_loss(
    prior: Floats,
    compute_log_odds: Callable[[Floats], Floats],
    compute_gradient: Callable[[Floats], Floats],
    labels: Bools,
    weights: Floats,
    l2_penalty: float,
) -> Floats:
    """`compute_gradient` maps the gradient of the samples' log-odds to that of the parameters."""

    def compute_loss(values: Floats) -> tuple[float, Floats]:
        log_odds, shift = compute_log_odds(values), values - prior
        errors = weights * (compute_probabilities(log_odds) - labels)
        return (
            weights @ (np.logaddexp(0, log_odds) - labels * log_odds)
            + l2_penalty * shift @ shift / 2,
            compute_gradient(errors) + l2_penalty * shift,
        )

    fitted: Floats = minimize(compute_loss, prior, jac=True, method="L-BFGS-B").x
    return fitted
