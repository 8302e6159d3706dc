"""The categorical factors that index the calibration tables, with one value for each link."""

from typing import NamedTuple

import numpy as np

from ..annotation import Annotation
from ..arrays import Bools, Ints, count_earlier, find_roots, scatter
from ..discourse import Discourse, Function, Kind, Person
from ..discourse.descriptions.features import Feature, Features, cap_counts, cross_features
from ..discourse.descriptions.indicators import Indicators
from ..discourse.identity.entities import cluster_by_surface_form
from .predictions import (
    DISTANCES,
    FUNCTIONS,
    PRONOUN_CLASSES,
    classify_distances,
    classify_functions,
    classify_pronouns,
)

_KIND_COUNT, _FUNCTION_COUNT, _ANIMACY_COUNT = Kind.PARTICIPANT + 1, Function.OTHER + 1, 5
_COUNT_BOUNDS = np.array([1, 2, 3, 5, 9, 17])
_CONFIDENCE_BOUNDS = np.array([0.5, 0.75, 0.9])


class PronounLinks(NamedTuple):
    """Mention rows, one for each link. `referent` is -1 where the links end at a pronoun."""

    pronoun: Ints
    antecedent: Ints
    referent: Ints
    # The number of links from the pronoun to the end of its path.
    path_length: Ints


def trace_links(discourse: Discourse, annotation: Annotation) -> PronounLinks:
    """Follow each link of a third-person pronoun to its referent."""
    pronouns = discourse.pronouns[annotation.antecedent_indices[discourse.pronouns] >= 0]
    antecedents = annotation.antecedent_indices[pronouns]
    ends = _find_path_ends(discourse, annotation)[pronouns]
    referents = np.where(discourse.mentions.kind[ends] == Kind.PRONOUN, -1, ends)
    lengths: dict[int, int] = {}
    for pronoun, antecedent in zip(pronouns.tolist(), antecedents.tolist(), strict=True):
        lengths[pronoun] = 1 + lengths.get(antecedent, 0)
    return PronounLinks(pronouns, antecedents, referents, np.array([*lengths.values()], np.intp))


def compute_context_factors(discourse: Discourse, links: PronounLinks) -> Features:
    """Return the factors that depend on the text and the links, but not on the method."""
    mentions, pairs = discourse.mentions, discourse.pairs
    pronoun, antecedent, referent, path_length = links
    entity = discourse.derive(cluster_by_surface_form)
    pronoun_class = classify_pronouns(discourse, pronoun), len(PRONOUN_CLASSES)
    person = np.maximum(mentions.person[pronoun] - Person.SHE, 0), 3
    sentences = abs(mentions.sentence[pronoun] - mentions.sentence[antecedent])
    distance = classify_distances(discourse, pronoun, antecedent)
    is_pronoun = mentions.kind[antecedent] == Kind.PRONOUN
    has_referent = referent >= 0

    pair_antecedent = scatter(len(mentions), pronoun, antecedent)[pairs.pronoun]
    pair_referent = scatter(len(mentions), pronoun, referent)[pairs.pronoun]
    is_chosen = pairs.candidate == pair_antecedent
    is_same_entity = (entity[pairs.candidate] == entity[pair_referent]) & (pair_referent >= 0)
    is_firm = discourse.derive(Indicators).agrees_firmly
    is_rival = pairs.is_admitted & ~is_chosen & ~is_same_entity
    is_nominal, is_near = mentions.is_nominal[pairs.candidate], pairs.sentences <= 1
    is_subject = mentions.function[pairs.candidate] == Function.SUBJECT
    is_between = pairs.candidate > pair_antecedent

    def count_pairs(mask: Bools) -> Ints:
        return np.bincount(pairs.pronoun[mask], minlength=len(mentions))[pronoun]

    def count_rivals(mask: Bools) -> Feature:
        return _bucket_counts(count_pairs(is_rival & mask))

    def describe_referent(column: Ints | Bools, size: int) -> Feature:
        return (1 + column[referent]) * has_referent, size + 1

    is_local = count_pairs(is_chosen & pairs.is_local) > 0
    agreement = cap_counts(
        count_pairs(is_chosen & pairs.agrees) * (1 + count_pairs(is_chosen & is_firm)), 2
    )
    return {
        "class, distance": cross_features((distance, len(DISTANCES)), is_pronoun, pronoun_class),
        "class, person, locality": cross_features(is_local, person, pronoun_class),
        "class, antecedent function": cross_features(
            (mentions.function[antecedent], _FUNCTION_COUNT), pronoun_class
        ),
        "functions": cross_features(
            (classify_functions(discourse, antecedent), len(FUNCTIONS)),
            (classify_functions(discourse, pronoun), len(FUNCTIONS)),
            sentences > 0,
        ),
        "position": cross_features(mentions.is_embedded[antecedent], antecedent > pronoun, person),
        "agreement": cross_features(agreement, is_pronoun, person),
        "near rivals": cross_features(count_rivals(is_nominal & is_near), person),
        "firm rivals": cross_features(
            count_rivals(is_nominal & is_firm & (pairs.sentences <= 3)), person
        ),
        "subject rivals": cross_features(
            count_rivals(is_nominal & is_near & is_subject), is_pronoun
        ),
        "pronoun rivals": cross_features(count_rivals(~is_nominal & is_near), is_pronoun),
        "intervening rivals": cross_features(count_rivals(is_between), is_pronoun),
        "all rivals": cross_features(count_rivals(is_nominal), person),
        "referent kind": cross_features(describe_referent(mentions.kind, _KIND_COUNT), person),
        "referent function": describe_referent(mentions.function, _FUNCTION_COUNT),
        "referent animacy": cross_features(
            describe_referent(discourse.agreement.animacy, _ANIMACY_COUNT), person
        ),
        "referent gender": cross_features(
            describe_referent(discourse.agreement.gender > 0, 2), person
        ),
        "referent candidates": cross_features(_bucket_counts(count_pairs(is_same_entity)), person),
        "referent frequency": cross_features(
            _bucket_counts(count_earlier(entity)[referent] * has_referent), person
        ),
        "path length": cross_features(_bucket_counts(path_length - 1), person),
    }


def compute_vote_factors(
    discourse: Discourse, links: PronounLinks, predictions: dict[str, Annotation]
) -> Features:
    """Return the factors that say which members reach the link's antecedent and its referent."""
    entity = discourse.derive(cluster_by_surface_form)
    chosen_entity = entity[np.where(links.referent >= 0, links.referent, links.antecedent)]
    factors: Features = {}
    link_votes, referent_votes, voter_count = np.zeros((3, len(links.pronoun)), dtype=np.intp)
    for name, annotation in predictions.items():
        antecedent = annotation.antecedent_indices[links.pronoun]
        has_link, has_same_link = antecedent >= 0, antecedent == links.antecedent
        has_same_referent = (
            entity[_find_path_ends(discourse, annotation)[links.pronoun]] == chosen_entity
        )
        voter_count += has_link
        link_votes += has_same_link
        referent_votes += has_link & has_same_referent
        support, support_size = cross_features(has_same_link, has_same_referent)
        stance = has_link * (1 + support), 1 + support_size
        confidences = annotation.confidences[links.pronoun]
        if np.isnan(confidences).all():
            factors[f"{name} stance"] = stance
        else:
            # The learned methods share one table, since their confidences have one scale.
            level = _CONFIDENCE_BOUNDS.searchsorted(np.nan_to_num(confidences), side="right")
            factors["learned member stance"] = cross_features(
                (level, len(_CONFIDENCE_BOUNDS) + 1), stance
            )
    for name, votes in (("link votes", link_votes), ("referent votes", referent_votes)):
        factors[name] = cross_features(cap_counts(voter_count - votes, 3), cap_counts(votes, 5))
    return factors


def _find_path_ends(discourse: Discourse, annotation: Annotation) -> Ints:
    """Return where each mention's path ends, following third-person pronouns' links only."""
    mentions, antecedents = discourse.mentions, annotation.antecedent_indices
    is_followed = (mentions.kind == Kind.PRONOUN) & (antecedents >= 0)
    return find_roots(np.where(is_followed, antecedents, mentions.rows))


def _bucket_counts(counts: Ints) -> Feature:
    return _COUNT_BOUNDS.searchsorted(counts, side="right"), len(_COUNT_BOUNDS) + 1
