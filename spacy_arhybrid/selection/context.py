"""Adjusts the confidence of the hybrid's pronoun links by their context. It changes no link.

The members' tables alone are underconfident where a pronoun has few candidates, and overconfident
where it has many. A logistic regression on a few numeric features adds to their log-odds. Tables
over the categorical factors of `link_factors` overfit the corpora that the neural presets can use.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from wasabi import table

from ..arrays import Floats, Ints, find_roots
from ..discourse import Discourse, Kind
from ..resolvers.supervision import LabeledDiscourse
from .tables import compute_sample_weights, fit_numeric_logistic

FEATURE_NAMES = (
    "intercept",
    "tables' log-odds",
    "supporters' log-odds",
    "rivals",
    "near rivals",
    "referent agrees",
    "referent in another quotation",
)
_L2_PENALTY = 5.0
# The tables' log-odds are clipped to this magnitude, so that outliers do not set their weight.
_MAX_LOG_ODDS = 5.0


class Choices(NamedTuple):
    """The hybrid's decisions, before the context adjusts their confidence."""

    # [mentions]: an id that a chain shares, or -1 for a pronoun without a referent.
    entities: Ints
    # [pronouns]: a mention row or -1, and the sum of the members' cells.
    antecedents: Ints
    log_odds: Floats
    # [members, pronouns]: a member's own confidence if it supports the entity, or else NaN.
    supporter_confidences: Floats


class ContextFeatures(NamedTuple):
    """One row for each pronoun whose links lead to a name or a noun."""

    # Indices of `Discourse.pronouns`, and mention rows.
    indices: Ints
    referents: Ints
    rival_counts: Ints
    # The tables' log-odds.
    log_odds: Floats
    # [features, rows], in the order of `FEATURE_NAMES`.
    values: Floats


class ContextModel:
    def __init__(self, state: Mapping[str, float]) -> None:
        """`state` is the result of `get_state`. If it is empty, no confidence is adjusted."""
        self._weights: Floats = np.array([state.get(name, 0.0) for name in FEATURE_NAMES])
        self.is_fitted = bool(self._weights.any())

    def compute_adjustments(self, features: ContextFeatures) -> Floats:
        """Return the log-odds to add to each row of `features`."""
        # A matrix product's rounding would depend on the size of the batch.
        adjustments: Floats = (self._weights[:, None] * features.values).sum(0)
        return adjustments

    def fit(self, decisions: Sequence[tuple[LabeledDiscourse, ContextFeatures]]) -> None:
        """Update the weights, with the present ones as the prior."""
        parts = []
        for example, (indices, referents, _, log_odds, values) in decisions:
            pronouns = example.discourse.pronouns[indices]
            labels = example.are_coreferent(pronouns, referents)
            weights = (
                compute_sample_weights(example, pronouns) * example.has_referent_label[pronouns]
            )
            parts.append((values, log_odds, labels, weights))
        values, offsets, labels, weights = map(np.hstack, zip(*parts, strict=True))
        self._weights = fit_numeric_logistic(
            self._weights, values.T, offsets, labels, weights, _L2_PENALTY
        ).round(3)
        self.is_fitted = bool(self._weights.any())

    def get_state(self) -> dict[str, float]:
        weights = zip(FEATURE_NAMES, self._weights.tolist(), strict=True)
        return {name: weight for name, weight in weights if weight}

    def __str__(self) -> str:
        rows = [(name, f"{weight:+.2f}") for name, weight in self.get_state().items()]
        return table(rows, header=["context", "weight"], divider=True, max_col=40) if rows else ""


def compute_context_features(discourse: Discourse, choices: Choices) -> ContextFeatures:
    """A rival is a candidate of another entity that agreement and binding admit."""
    mentions, pairs, pronouns = discourse.mentions, discourse.pairs, discourse.pronouns
    parents = mentions.rows.copy()
    parents[pronouns] = np.where(choices.antecedents >= 0, choices.antecedents, pronouns)
    referents = find_roots(parents)[pronouns]
    indices = (mentions.kind[referents] != Kind.PRONOUN).nonzero()[0]
    rows, referents = pronouns[indices], referents[indices]

    entities = choices.entities
    is_rival = pairs.is_admitted & (entities[pairs.candidate] != entities[pairs.pronoun])
    rival_counts, near_counts = (
        np.bincount(pairs.owner[mask], minlength=len(pronouns))[indices]
        for mask in (is_rival, is_rival & (pairs.sentences <= 1))
    )
    confidences = choices.supporter_confidences[:, indices].clip(0.01, 0.995)
    quotation, log_odds = discourse.tokens.quotation, choices.log_odds[indices]
    values = [
        np.ones(len(rows)),
        log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS),
        np.nansum(np.log(confidences / (1 - confidences)), axis=0),
        np.log1p(rival_counts),
        np.log1p(near_counts),
        (discourse.agreement.pronouns[referents] >> mentions.person[rows]) & 1,
        quotation[mentions.head[rows]] != quotation[mentions.head[referents]],
    ]
    return ContextFeatures(
        indices, referents, rival_counts, log_odds, np.array(values, dtype=float)
    )
