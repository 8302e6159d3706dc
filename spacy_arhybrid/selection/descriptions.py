"""Links descriptions, such as "the retailer", to the entities of a draft of the chains.

A log-linear model picks one of a description's candidates, or none. Each feature has a table of
weights, with a cell for each of its categories.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
lazy from scipy.optimize import minimize

from ..annotation import Annotation, Links
from ..arrays import Bools, Floats, Ints, find_best_rows, mark_run_starts
from ..discourse import Discourse
from ..discourse.definite.candidates import DescriptionPairs, build_description_pairs
from ..discourse.definite.features import compute_description_features
from ..discourse.definite.rules import mark_clear_pairs
from ..discourse.descriptions.features import Features
from ..discourse.identity.taxonomy import NounRelation
from .predictions import Sample

MEMBERS_FEATURE = "members"
MIN_PROBABILITY = 0.5
# The share of "no antecedent" that goes to a clear pair.
_RULE_WEIGHT = 0.5
_L2_PENALTY = 2.0
_CONFIDENCE_BOUNDS = np.array([0.01, 0.3, 0.55])
_EXPLANATIONS = {
    NounRelation.ATTRIBUTE: "description: the text calls it that",
    NounRelation.SYNONYM: "description: a synonym",
    NounRelation.HYPERNYM: "description: a more general noun",
}
_DEFAULT_EXPLANATION = "description: the most salient entity of its category"


class DescriptionLinker:
    def __init__(self, state: Mapping[str, Sequence[float]]) -> None:
        """`state` is the result of `get_state`. With no tables, it links nothing."""
        self._tables: dict[str, Floats] = {name: np.array(row) for name, row in state.items()}

    def link(
        self, discourse: Discourse, predictions: dict[str, Annotation], draft: Annotation
    ) -> Links | None:
        """Return links for the descriptions that start a chain of `draft`, or None."""
        if not self._tables or (pairs := build_description_pairs(discourse, draft)) is None:
            return None
        features = _compute_features(discourse, predictions, draft, pairs)
        odds = np.exp(self._join_tables(features)[_find_cells(features)].sum(0))
        none = 1 / (1 + np.bincount(pairs.anaphor, odds))[pairs.anaphor]
        probabilities = none * (odds + _RULE_WEIGHT * mark_clear_pairs(discourse, pairs))
        best = find_best_rows(pairs.anaphor, probabilities)
        # A repeated noun competes, but the members have already decided against that link.
        is_new_word = pairs.relation[best] != NounRelation.SAME_WORD
        best = best[(probabilities[best] >= MIN_PROBABILITY) & is_new_word]
        if not len(best):
            return None
        best = best[(-probabilities[best]).argsort(kind="stable")]
        reasons = [
            _EXPLANATIONS.get(r, _DEFAULT_EXPLANATION) for r in pairs.relation[best].tolist()
        ]
        return Links.build(
            pairs.anaphor[best], pairs.antecedent[best], reasons, probabilities[best]
        )

    def fit(
        self,
        samples: Sequence[Sample],
        drafts: Sequence[Annotation],
        feature_names: Collection[str] | None = None,
    ) -> None:
        """Fit the tables of `feature_names`, by default all, with the present ones as the prior."""
        cells, labels, first_flags = [], [], []
        for (example, predictions), draft in zip(samples, drafts, strict=True):
            if (pairs := build_description_pairs(example.discourse, draft)) is None:
                continue
            features = _compute_features(example.discourse, predictions.nominal, draft, pairs)
            is_used = example.has_nominal_label[pairs.anaphor]
            cells.append(_find_cells(features)[:, is_used])
            labels.append(example.are_coreferent(pairs.anaphor, pairs.antecedent)[is_used])
            first_flags.append(mark_run_starts(pairs.anaphor)[is_used])
        if not any(column.any() for column in labels):
            return
        sizes = [size for _, size in features.values()]
        is_free = np.repeat([name in (feature_names or features) for name in features], sizes)
        owners = np.concatenate(first_flags).cumsum() - 1
        weights = _fit_softmax(
            self._join_tables(features), is_free, np.hstack(cells), owners, np.concatenate(labels)
        )
        rows = np.split(weights.round(3), np.cumsum(sizes)[:-1])
        self._tables = dict(zip(features, rows, strict=True))

    def get_state(self) -> dict[str, list[float]]:
        return {name: row.tolist() for name, row in self._tables.items()}

    def _join_tables(self, features: Features) -> Floats:
        """Return the cells of `features` in one array. A feature without a table weighs 0."""
        rows = [self._tables.get(name, np.zeros(size)) for name, (_, size) in features.items()]
        for row, (name, (_, size)) in zip(rows, features.items(), strict=True):
            if len(row) != size:
                raise ValueError(
                    f"The selector's table for the description feature '{name}' has {len(row)} "
                    f"cells, not {size}. Train it again with `arhybrid train --from-scratch`."
                )
        return np.concatenate(rows)


def _compute_features(
    discourse: Discourse,
    predictions: dict[str, Annotation],
    draft: Annotation,
    pairs: DescriptionPairs,
) -> Features:
    """Return the pairs' features, with the highest confidence of a member that links each pair."""
    entity, confidence = draft.root_indices, np.zeros(len(pairs.anaphor))
    for annotation in predictions.values():
        proposed = annotation.antecedent_indices[pairs.anaphor]
        is_proposed = (proposed >= 0) & (entity[proposed] == entity[pairs.antecedent])
        confidence = np.fmax(confidence, annotation.confidences[pairs.anaphor] * is_proposed)
    levels = _CONFIDENCE_BOUNDS.searchsorted(confidence), len(_CONFIDENCE_BOUNDS) + 1
    return compute_description_features(discourse, draft, pairs) | {MEMBERS_FEATURE: levels}


def _find_cells(features: Features) -> Ints:
    """Return [features, pairs]: indices in the joined tables."""
    columns, sizes = zip(*features.values(), strict=True)
    return np.array(columns, dtype=np.intp) + np.cumsum([0, *sizes[:-1]])[:, None]


def _fit_softmax(prior: Floats, is_free: Bools, cells: Ints, owners: Ints, labels: Bools) -> Floats:
    """Maximize the likelihood of each owner's right pairs, or else that of "no antecedent"."""
    has_right_pair = np.bincount(owners, labels) > 0

    def compute_loss(weights: Floats) -> tuple[float, Floats]:
        odds, shift = np.exp(weights[cells].sum(0).clip(-50, 50)), weights - prior
        total = 1 + np.bincount(owners, odds)
        right = np.where(has_right_pair, np.bincount(owners, odds * labels), 1)
        errors = np.tile(odds / total[owners] - odds * labels / right[owners], len(cells))
        return (
            np.log(total / right).sum() + _L2_PENALTY * shift @ shift / 2,
            (np.bincount(cells.ravel(), errors, len(weights)) + _L2_PENALTY * shift) * is_free,
        )

    fitted: Floats = minimize(compute_loss, prior, jac=True, method="L-BFGS-B").x
    return fitted
