"""The selector of every preset but `barbu2002`: members support entities, not mentions.

A pronoun's outcomes are the entities that its members' links lead to, and "no antecedent". Each
member supports an outcome or opposes it, and its reliability tables give that a weight in log-odds,
by the class of pronoun and the member's own confidence (or, for a member without one, the distance
to its antecedent). The cells are fitted together, so members that make the same mistakes are not
counted twice. Their sum chooses the outcome, and `context` adjusts it to a calibrated probability.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from ..annotation import Annotation
from ..arrays import Bools, Floats, Ints, find_roots, scatter
from ..discourse import Discourse, Kind
from ..discourse.agreement import HE, SHE
from ..discourse.constraints import mark_genders
from ..resolvers.posteriors import NAMED_ODDS
from .base import Selector
from .context import Choices, ContextModel, compute_context_features
from .predictions import (
    CONFIDENCE_LEVELS,
    DISTANCES,
    PRONOUN_CLASSES,
    Sample,
    classify_confidences,
    classify_distances,
    classify_pronouns,
    find_non_referential,
    stack_antecedents,
)
from .tables import (
    L2_PENALTY,
    ReliabilityTables,
    compute_probabilities,
    compute_sample_weights,
    flatten_cells,
)


class Stance(IntEnum):
    """The first three are toward an entity, and the others toward "no antecedent"."""

    SUPPORTS = 0
    PREFERS_ANOTHER_ENTITY = 1
    PREFERS_NO_ANTECEDENT = 2
    AGREES_ON_NO_ANTECEDENT = 3
    OPPOSES_NO_ANTECEDENT = 4


_STANCES = [stance.name.lower().replace("_", " ") for stance in Stance]
_LEVELS = (
    "unresolved",
    "non-referential",
    *DISTANCES,
    *(f"{distance} by a pronoun" for distance in DISTANCES),
    *CONFIDENCE_LEVELS,
)
_NON_REFERENTIAL_LEVEL = _LEVELS.index("non-referential")
_FIRST_DISTANCE_LEVEL = _LEVELS.index(DISTANCES[0])
_FIRST_CONFIDENCE_LEVEL = _LEVELS.index(CONFIDENCE_LEVELS[0])
_NO_ENTITY = -1


@dataclass(frozen=True)
class _Votes:
    """Outcome `i` is member `i`'s entity, and the last is "no antecedent"."""

    # [members, pronouns]
    antecedents: Ints
    referents: Ints
    levels: Ints
    confidences: Floats
    # [pronouns], [outcomes, pronouns] and [outcomes, members, pronouns]
    classes: Ints
    outcomes: Ints
    stances: Ints

    @property
    def is_proposed(self) -> Bools:
        is_proposed = self.outcomes != _NO_ENTITY
        is_proposed[-1] = True
        return is_proposed


class SupportHybrid(Selector):
    kind = "support"

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        super().__init__(state)
        members = state["members"] if state else {}
        self._named_odds: float = (state or {}).get("named_odds", NAMED_ODDS)
        self.is_extended = (state or {}).get("is_extended", True)
        self._tables = ReliabilityTables(_STANCES, _LEVELS, PRONOUN_CLASSES, members)
        self._context = ContextModel((state or {}).get("context", {}))

    def has_tables(self, voter: str) -> bool:
        return voter in self._tables

    def select_pronouns(
        self, discourse: Discourse, predictions: dict[str, Annotation], entities: Ints
    ) -> Annotation:
        pronouns, names = discourse.pronouns, list(predictions)
        votes = _count_votes(discourse, predictions, entities)
        choices, stances = self._choose_links(discourse, names, votes, entities)
        linked, log_odds = choices.antecedents >= 0, choices.log_odds.copy()
        explanations = self._tables.explain(
            names, stances[linked].T, votes.levels[:, linked], votes.classes[linked]
        )
        if self._context.is_fitted and linked.any():
            features = compute_context_features(discourse, choices)
            adjustments = self._context.compute_adjustments(features)
            log_odds[features.indices] += adjustments
            columns = linked.cumsum()[features.indices] - 1, features.rival_counts, adjustments
            for index, count, adjustment in zip(*(c.tolist() for c in columns), strict=True):
                explanations[index] += f"; context (rivals: {count}) {adjustment:+z.1f}"
        return discourse.annotate(
            pronouns[linked],
            choices.antecedents[linked],
            explanations,
            compute_probabilities(log_odds[linked]),
            find_non_referential(discourse, predictions.values(), pronouns[~linked]),
        )

    def _choose_links(
        self, discourse: Discourse, names: Sequence[str], votes: _Votes, entities: Ints
    ) -> tuple[Choices, Ints]:
        """Return the choices and, as [pronouns, members], the stances toward them."""
        pronouns, columns = discourse.pronouns, np.arange(len(discourse.pronouns))
        cells = self._tables.find_cells(votes.stances, votes.levels, votes.classes)
        weights = self._tables.compute_weights(names, cells)
        log_odds = weights.sum(1)
        utilities = votes.is_proposed * compute_probabilities(log_odds)
        utilities[-1, (votes.levels != _NON_REFERENTIAL_LEVEL).all(0)] *= self._named_odds
        winners = (
            _apply_gender_majority(discourse, entities, votes.outcomes, utilities)
            if self.is_extended
            else utilities.argmax(0)
        )
        chosen = votes.outcomes[winners, columns]

        # The link is that of the supporter with most weight, unless it leads to another entity.
        stances, weights = votes.stances[winners, :, columns], weights[winners, :, columns]
        is_supporter = stances == Stance.SUPPORTS.value
        is_supporter |= stances == Stance.AGREES_ON_NO_ANTECEDENT.value
        is_supporter &= votes.antecedents.T >= 0
        supporters = np.where(is_supporter, weights, -np.inf).argmax(1)
        antecedents = np.where(is_supporter.any(1), votes.antecedents[supporters, columns], -1)
        final_entities = entities.copy()
        final_entities[pronouns] = chosen
        antecedents = np.where(final_entities[antecedents] == chosen, antecedents, -1)
        needs_referent = (antecedents < 0) & (chosen != _NO_ENTITY)
        antecedents = np.where(needs_referent, votes.referents[supporters, columns], antecedents)
        confidences = np.where(is_supporter.T, votes.confidences, np.nan)
        choices = Choices(final_entities, antecedents, log_odds[winners, columns], confidences)
        return choices, stances

    def fit_pronouns(self, samples: Sequence[Sample], l2_penalty: float = L2_PENALTY) -> None:
        cells, labels, weights, counted = [], [], [], []
        for sample in samples:
            example, pronouns = sample.example, sample.discourse.pronouns
            entities = self.compute_entities(sample)
            votes = _count_votes(sample.discourse, sample.predictions.pronoun, entities)
            counted.append((example, votes, entities))
            is_right = [
                example.are_coreferent(pronouns, votes.referents),
                ~example.is_named[pronouns],
            ]
            is_used = votes.is_proposed & example.has_referent_label[pronouns]
            for index, outcome in enumerate(votes.outcomes[:-1]):
                is_used[index] &= (votes.outcomes[:index] != outcome).all(0)
            sample_cells = self._tables.find_cells(votes.stances, votes.levels, votes.classes)
            cells.append(flatten_cells(sample_cells, is_used))
            labels.append(np.vstack(is_right)[is_used])
            weights.append((is_used * compute_sample_weights(example, pronouns))[is_used])
        names = list(samples[0].predictions.pronoun)
        self._tables.fit(names, cells, labels, weights, l2_penalty)
        if self.is_extended:
            decisions = []
            for example, votes, entities in counted:
                choices, _ = self._choose_links(example.discourse, names, votes, entities)
                decisions.append((example, compute_context_features(example.discourse, choices)))
            self._context.fit(decisions)

    def get_state(self) -> dict[str, Any]:
        odds = {} if self._named_odds == NAMED_ODDS else {"named_odds": self._named_odds}
        flags = {} if self.is_extended else {"is_extended": False}
        context = {"context": self._context.get_state()} if self._context.is_fitted else {}
        members = {"members": self._tables.get_state()}
        return members | context | odds | flags | super().get_state()

    def __str__(self) -> str:
        """Each member's tables and the context's weights, in log-odds."""
        return f"{self._tables}{self._context}{self.nominal.tables}"


def _apply_gender_majority(
    discourse: Discourse, entities: Ints, outcomes: Ints, utilities: Floats
) -> Ints:
    """Return each pronoun's best outcome but for entities that mostly have the other gender.

    The decoder alone would keep whichever gender came first, and leave the rest unresolved.
    """
    pronouns, genders = discourse.pronouns, discourse.derive(mark_genders)
    winners: Ints = utilities.argmax(0)
    if np.bitwise_or.reduce(genders) != HE | SHE:
        return winners
    signs = (genders == HE).astype(float) - (genders == SHE)
    columns, voters, weights = np.arange(len(pronouns)), entities.copy(), signs.copy()
    voters[pronouns] = outcomes[winners, columns]
    weights[pronouns] *= utilities[winners, columns]
    # The last element is for `_NO_ENTITY`.
    balance = np.bincount(voters % (len(voters) + 1), weights, len(voters) + 1)
    balance[-1] = 0
    balance[entities[discourse.agreement.is_declared]] = 0
    winners = np.where(balance[outcomes] * signs[pronouns] < 0, -1, utilities).argmax(0)
    return np.where(utilities[winners, columns] > 0, winners, len(outcomes) - 1)


def _count_votes(
    discourse: Discourse, predictions: dict[str, Annotation], entities: Ints
) -> _Votes:
    pronouns, annotations = discourse.pronouns, predictions.values()
    antecedents = stack_antecedents(annotations, pronouns)
    has_link = antecedents >= 0
    links_to_pronoun = has_link & (discourse.mentions.kind[antecedents] == Kind.PRONOUN)
    # Number the pronouns of all members in one sequence, to follow all their links at once.
    columns = scatter(len(discourse.mentions), pronouns, np.arange(len(pronouns)))
    indices = np.arange(antecedents.size).reshape(antecedents.shape)
    parents = np.where(links_to_pronoun, indices[:, :1] + columns[antecedents], indices)
    referents = antecedents.ravel()[find_roots(parents.ravel())].reshape(antecedents.shape)

    distances = classify_distances(discourse, pronouns, antecedents)
    levels = has_link * (_FIRST_DISTANCE_LEVEL + distances + len(DISTANCES) * links_to_pronoun)
    confidences = np.array([a.confidences[pronouns] for a in annotations])
    confidence = classify_confidences(confidences)
    levels = np.where(has_link & (confidence >= 0), _FIRST_CONFIDENCE_LEVEL + confidence, levels)
    for member_levels, annotation in zip(levels, annotations, strict=True):
        empty_columns = columns[annotation.non_referential_indices]
        member_levels[empty_columns[empty_columns >= 0]] = _NON_REFERENTIAL_LEVEL

    proposed = np.where(referents >= 0, entities[referents], _NO_ENTITY)
    has_entity = proposed != _NO_ENTITY
    outcomes = np.vstack([proposed, np.full(len(pronouns), _NO_ENTITY)])
    stances = np.where(
        has_entity, outcomes[:, None] != proposed, Stance.PREFERS_NO_ANTECEDENT.value
    )
    stances[-1] = Stance.AGREES_ON_NO_ANTECEDENT.value + has_entity
    classes = classify_pronouns(discourse, pronouns)
    return _Votes(antecedents, referents, levels, confidences, classes, outcomes, stances)
