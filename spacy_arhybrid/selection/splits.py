"""Split antecedents: a "they" that stands for two earlier mentions together.

No member proposes these. After the selector, a log-linear model weighs each pair of parts against
the selector's own decision for the pronoun.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..annotation import Annotation, Links
from ..arrays import (
    Floats,
    Ints,
    build_mask,
    combine_keys,
    find_best_rows,
    find_roots,
    mark_run_starts,
)
from ..discourse import Discourse, Person
from ..discourse.groups import (
    GroupFeatures,
    Groups,
    build_groups,
    describe_groups,
    mark_agents,
    mark_individuals,
)
from ..discourse.selectional import estimate_animacy
from ..packaged import DATA_DIRECTORY

WEIGHTS_PATH = DATA_DIRECTORY / "splits.json"
MIN_SPLIT_PROBABILITY = 0.4
# The model learns mostly from excerpts, and a whole document has more candidates outside its view.
CONFIDENCE_DISCOUNT = 0.9
# The probability that a "they" stands for the same parts as one before it: if the selector linked
# the two, and if it is only the next one, in that sentence or the following.
_LINKED_CONTINUATION_PROBABILITY, _UNLINKED_CONTINUATION_PROBABILITY = 0.95, 0.8
_REASON_COUNT = 3


@dataclass(frozen=True)
class SplitCandidates:
    groups: Groups
    features: GroupFeatures
    # By mention: the first name or noun that its links lead to, or else their end; and its entity.
    referents: Ints
    entities: Ints

    @property
    def keys(self) -> Ints:
        """An id for each pronoun and pair of entities, which several rows of `groups` can share."""
        low, high = np.sort(self.entities[[self.groups.first, self.groups.second]], axis=0)
        return combine_keys(self.groups.pronoun, low, high)


class _Split(NamedTuple):
    parts: list[int]
    # The probability that the pronoun stands for the parts, and that their referents are right too.
    confidence: float
    explanation: str


def find_split_candidates(discourse: Discourse, selected: Annotation) -> SplitCandidates | None:
    """Return the pairs of parts for each "they" in `selected`, or None if there are none."""
    mentions, antecedents = discourse.mentions, selected.antecedent_indices
    is_they = mentions.person == Person.THEY
    if not is_they.any() or discourse.derive(mark_agents).sum() < 2:
        return None
    is_passed = ~mentions.is_nominal & (antecedents >= 0)
    referents = find_roots(np.where(is_passed, antecedents, mentions.rows))
    entities = selected.root_indices
    groups = build_groups(discourse, entities)
    # The user's `genders` say that this "they" is one person.
    groups = groups.take(~discourse.agreement.is_declared[referents[groups.pronoun]])
    if not len(groups.pronoun):
        return None
    features = describe_groups(discourse, groups)
    features |= _describe_decisions(discourse, selected, groups, referents, entities)
    features["described thing"] = (features["described"] > 0) & (features["link to thing"] > 0)
    return SplitCandidates(groups, features, referents, entities)


def compute_group_probabilities(pronouns: Ints, scores: Floats) -> Floats:
    """Return the softmax of `scores` in each run of `pronouns`, where "no split" scores 0."""
    odds, runs = np.exp(scores), mark_run_starts(pronouns).cumsum() - 1
    probabilities: Floats = odds / (1 + np.bincount(runs, odds))[runs]
    return probabilities


def sum_by_entities(keys: Ints, probabilities: Floats) -> Floats:
    """Return, for each row, the sum of `probabilities` over the rows with its value in `keys`."""
    inverse = np.unique(keys, return_inverse=True)[1]
    return np.bincount(inverse, probabilities)[inverse]


def add_split_antecedents(
    discourse: Discourse, selected: Annotation, weights: Mapping[str, float]
) -> Annotation:
    """Return `selected` with several links for each pronoun that has a split antecedent."""
    candidates = find_split_candidates(discourse, selected)
    if candidates is None:
        return selected
    splits = _choose_splits(selected, candidates, weights)
    if not splits:
        return selected
    inherited = _inherit_splits(discourse, selected, splits)
    new_links = [
        Links.build([pronoun] * 2, split.parts, split.explanation, [split.confidence] * 2)
        for pronoun, split in splits.items()
        if pronoun not in inherited
    ]
    new_links += inherited.values()
    is_replaced = build_mask(len(selected.mentions), np.array([*splits, *inherited]))
    kept_links = selected.links.take(~is_replaced[selected.links.anaphor])
    return replace(selected, links=Links.concatenate([kept_links, *new_links]))


def _describe_decisions(
    discourse: Discourse, selected: Annotation, groups: Groups, referents: Ints, entities: Ints
) -> GroupFeatures:
    """Return the features of the selector's link for each pronoun, which a split would replace."""
    mentions, pronoun = discourse.mentions, groups.pronoun
    referent, antecedent = referents[pronoun], selected.antecedent_indices[pronoun]
    is_named = mentions.is_nominal[referent]
    confidence = np.where(is_named, np.nan_to_num(selected.confidences[pronoun]), 0)
    strength = -np.log(1.02 - confidence)
    is_agent, is_plural = discourse.derive(mark_agents), discourse.agreement.is_plural[referent]
    is_thing = is_named & ~is_agent[referent]
    is_individual = discourse.derive(mark_individuals)[referent]
    is_part = entities[pronoun] == entities[[groups.first, groups.second]]
    return {
        "bias": np.ones(len(pronoun)),
        "no referent": ~is_named,
        "link to plural agent": strength * (is_agent[referent] & is_plural),
        "link to individual": strength * is_individual,
        "link to other agent": strength * (is_agent[referent] & ~is_plural & ~is_individual),
        "link to thing": strength * is_thing,
        "selects a person over a thing": is_thing
        * estimate_animacy(discourse, pronoun).clip(-2, 2),
        "link to part": is_part.any(0),
        "link in sentence": is_named
        & (mentions.sentence[antecedent] == mentions.sentence[pronoun]),
        "unnamed parts": (~mentions.is_nominal[referents[[groups.first, groups.second]]]).sum(0),
    }


def _choose_splits(
    selected: Annotation, candidates: SplitCandidates, weights: Mapping[str, float]
) -> dict[int, _Split]:
    """Return the most probable split of each pronoun, if it reaches `MIN_SPLIT_PROBABILITY`."""
    groups, names = candidates.groups, list(candidates.features)
    terms: Floats = np.array(list(candidates.features.values()), float).T
    terms *= [weights[name] for name in names]
    probabilities = compute_group_probabilities(groups.pronoun, terms.sum(1))
    parts = np.array([groups.first, groups.second])
    totals = sum_by_entities(candidates.keys, probabilities)
    rows = find_best_rows(groups.pronoun, totals + 1e-6 * probabilities)
    splits = {}
    for row in rows[totals[rows] >= MIN_SPLIT_PROBABILITY].tolist():
        referents = candidates.referents[parts[:, row]]
        # A part that is a pronoun may itself have the wrong referent.
        certainty = np.nanprod(selected.confidences[parts[referents != parts[:, row], row]])
        reasons = [names[i] for i in np.argsort(-terms[row]) if terms[row, i] > 0][:_REASON_COUNT]
        splits[int(groups.pronoun[row])] = _Split(
            sorted(referents.tolist()),
            CONFIDENCE_DISCOUNT * totals[row] * certainty,
            f"split antecedent, at {totals[row]:.0%}: {', '.join(reasons)}",
        )
    return splits


def _inherit_splits(
    discourse: Discourse, selected: Annotation, splits: dict[int, _Split]
) -> dict[int, Links]:
    """Return the new link of each "they" that continues an earlier one with a split antecedent."""
    mentions, entities = discourse.mentions, selected.root_indices
    # The split that each pronoun so far stands for.
    sources: dict[int, _Split] = {}
    links, previous = {}, -1
    for pronoun in (mentions.person == Person.THEY).nonzero()[0].tolist():
        antecedent, own_split = int(selected.antecedent_indices[pronoun]), splits.get(pronoun)
        probability = _LINKED_CONTINUATION_PROBABILITY
        if previous in sources and antecedent not in sources:
            distance = mentions.sentence[pronoun] - mentions.sentence[previous]
            is_near = distance <= 1 and mentions.doc[pronoun] == mentions.doc[previous]
            # The selector may have passed over `previous`, to the referent that it has lost.
            is_passed = antecedent < previous and entities[pronoun] == entities[previous]
            if is_near and (is_passed or antecedent < 0):
                antecedent, probability = previous, _UNLINKED_CONTINUATION_PROBABILITY
        source = sources.get(antecedent)
        if source and (
            not own_split or set(entities[source.parts]) == set(entities[own_split.parts])
        ):
            confidence = max(
                probability * source.confidence, own_split.confidence if own_split else 0
            )
            sources[pronoun] = source._replace(confidence=confidence)
            explanation = "continues a pronoun with a split antecedent"
            links[pronoun] = Links.build([pronoun], [antecedent], explanation, [confidence])
        elif own_split:
            sources[pronoun] = own_split
        previous = pronoun
    return links


@cache
def load_split_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_PATH.read_bytes())
    return weights
