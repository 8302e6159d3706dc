"""The probability that a link's referent is right, for methods that compute none themselves.

Two sets of tables hold log-odds by the factors of `link_factors`. The first gives the probability
that the antecedent is right. The product of these along a pronoun's path is one more factor of the
second, which gives the probability that the referent is right. The product alone is too low, as a
path can leave the right entity and return to it.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np

from ..annotation import Annotation
from ..arrays import Bools, Floats, Ints
from ..discourse import Discourse
from ..discourse.descriptions.features import Features
from ..packaged import read_packaged_tables
from ..resolvers.supervision import LabeledDiscourse
from .base import Selector
from .link_factors import (
    PronounLinks,
    compute_context_factors,
    compute_vote_factors,
    trace_links,
)
from .predictions import Sample
from .tables import compute_probabilities, compute_sample_weights, fit_logistic

# The name of the packaged tables, and their key in a selector's state. Format 1 has none.
CALIBRATION_KEY = "calibration"
_PATH_BOUNDS = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.94, 0.97])

# Log-odds by factor name and category.
type Tables = dict[str, Floats]


class Decision(NamedTuple):
    """The links that a method chose for `example`, and the members' predictions."""

    example: LabeledDiscourse
    chosen: Annotation
    predictions: dict[str, Annotation]


class Calibration:
    def __init__(self, state: dict[str, Any] | None = None) -> None:
        """`state` is the result of `get_state`. Without it, all cells are 0."""
        self._link_tables, self._referent_tables = (
            {name: np.array(cells) for name, cells in (state[stage] if state else {}).items()}
            for stage in ("link", "referent")
        )

    @classmethod
    def load(cls, state: dict[str, Any] | None = None) -> Self:
        """Return the tables in `state` or, if a component was saved without any, the default."""
        return cls(state or read_packaged_tables(CALIBRATION_KEY))

    def get_state(self) -> dict[str, Any]:
        stages = {"link": self._link_tables, "referent": self._referent_tables}
        return {
            stage: {name: cells.tolist() for name, cells in tables.items()}
            for stage, tables in stages.items()
        }

    def compute_confidences(
        self, discourse: Discourse, chosen: Annotation, predictions: dict[str, Annotation]
    ) -> Floats:
        """Return, by mention, the confidence of each pronoun link in `chosen`, or NaN."""
        confidences = np.full(len(discourse.mentions), np.nan)
        if (chosen.antecedent_indices[discourse.pronouns] >= 0).any():
            links, factors = _describe_links(discourse, chosen, predictions)
            factors |= self._compute_path_factor(links, factors)
            confidences[links.pronoun] = _predict_probabilities(self._referent_tables, factors)
        return confidences

    def fit(self, decisions: Sequence[Decision], weight: float = 1.0) -> None:
        """Update the tables from out-of-fold `decisions`. `weight` scales each link's loss."""
        described = [
            (example, *_describe_links(example.discourse, chosen, predictions))
            for example, chosen, predictions in decisions
            if chosen.links.is_coreferent.any()
        ]
        link_samples, referent_samples = [], []
        for example, links, factors in described:
            is_labeled = (example.is_labeled & ~example.is_sparse)[links.pronoun]
            weights = weight * compute_sample_weights(example, links.pronoun) * is_labeled
            labels = example.are_coreferent(links.pronoun, links.antecedent)
            link_samples.append(_LabeledFactors(factors, labels, weights))
        self._link_tables = _fit_tables(self._link_tables, link_samples)
        for example, links, factors in described:
            is_labeled = example.has_referent_label[links.pronoun]
            weights = weight * compute_sample_weights(example, links.pronoun) * is_labeled
            labels = example.are_coreferent(links.pronoun, links.referent)
            labels |= (links.referent < 0) & ~example.is_named[links.pronoun]
            path_factor = self._compute_path_factor(links, factors)
            referent_samples.append(_LabeledFactors(factors | path_factor, labels, weights))
        self._referent_tables = _fit_tables(self._referent_tables, referent_samples)

    def _compute_path_factor(self, links: PronounLinks, factors: Features) -> Features:
        products: dict[int, float] = {}
        probabilities = _predict_probabilities(self._link_tables, factors)
        columns = links.pronoun, links.antecedent, probabilities
        for pronoun, antecedent, probability in zip(*(c.tolist() for c in columns), strict=True):
            products[pronoun] = probability * products.get(antecedent, 1.0)
        size = len(_PATH_BOUNDS) + 1
        level = _PATH_BOUNDS.searchsorted(list(products.values()))
        return {"path probability": (np.where(links.referent >= 0, level, size), size + 1)}


class CalibratedSelector(Selector):
    """A selector whose rule gives no probability, and whose links a `Calibration` scores."""

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        super().__init__(state)
        self.calibration = (
            Calibration() if state is None else Calibration.load(state.get(CALIBRATION_KEY))
        )

    @abstractmethod
    def choose_links(self, discourse: Discourse, predictions: dict[str, Annotation]) -> Annotation:
        """Return the selected links of the pronouns, without confidences."""

    def select_pronouns(
        self, discourse: Discourse, predictions: dict[str, Annotation], entities: Ints
    ) -> Annotation:
        chosen = self.choose_links(discourse, predictions)
        confidences = self.calibration.compute_confidences(discourse, chosen, predictions)
        links = replace(chosen.links, confidence=confidences[chosen.links.anaphor])
        return Annotation(chosen.mentions, links)

    def fit_pronouns(self, samples: Sequence[Sample]) -> None:
        self.calibration.fit(
            [
                Decision(example, self.choose_links(example.discourse, pronoun), pronoun)
                for example, (pronoun, _) in samples
            ]
        )

    def get_state(self) -> dict[str, Any]:
        return {CALIBRATION_KEY: self.calibration.get_state()} | super().get_state()


class _LabeledFactors(NamedTuple):
    factors: Features
    labels: Bools
    weights: Floats


def _describe_links(
    discourse: Discourse, chosen: Annotation, predictions: dict[str, Annotation]
) -> tuple[PronounLinks, Features]:
    links = trace_links(discourse, chosen)
    votes = compute_vote_factors(discourse, links, predictions)
    return links, compute_context_factors(discourse, links) | votes


def _predict_probabilities(tables: Tables, factors: Features) -> Floats:
    """A factor without a table, such as the stance of an external system, contributes 0."""
    log_odds = sum(
        tables[name][column] if name in tables else np.zeros(len(column))
        for name, (column, _) in factors.items()
    )
    return compute_probabilities(np.asarray(log_odds))


def _fit_tables(prior: Tables, samples: Sequence[_LabeledFactors]) -> Tables:
    if not samples:
        return prior
    sizes = {name: size for part in samples for name, (_, size) in part.factors.items()}
    tables = {name: prior.get(name, np.zeros(size)) for name, size in sizes.items()}
    offsets = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
    # The index -1 stands for the factor of a member that a part lacks.
    cells = [
        np.column_stack(
            [
                offset + factors[name][0] if name in factors else np.full(len(labels), -1)
                for name, offset in offsets.items()
            ]
        )[weights > 0]
        for factors, labels, weights in samples
    ]
    fitted = fit_logistic(
        np.concatenate(list(tables.values())),
        np.vstack(cells),
        np.concatenate([part.labels[part.weights > 0] for part in samples]),
        np.concatenate([part.weights[part.weights > 0] for part in samples]),
    ).round(3)
    return prior | {name: fitted[offset : offset + sizes[name]] for name, offset in offsets.items()}
