"""The ranker's features: of each pronoun, of its candidates, and of their entities."""

import numpy as np

from ...arrays import (
    Bools,
    Ints,
    combine_keys,
    count_earlier,
    find_previous_rows,
    renumber_rows,
    scatter,
)
from ...discourse import Discourse, Function, Kind, Person
from ...discourse.descriptions.features import (
    Features,
    bucket_counts,
    cap_counts,
    compute_context_vectors,
    compute_head_vectors,
    cross_features,
    describe_contexts,
    describe_mentions,
    describe_pairs,
)
from ...discourse.descriptions.indicators import Indicators
from ...discourse.identity.entities import cluster_by_surface_form
from ...discourse.identity.speech import find_speakers
from ..posteriors import Posteriors
from .network import CandidateBatch, Inputs

# The mention features that apply to a pronoun: those of its position.
_PRONOUN_FEATURES = (
    *("form", "function", "label", "container", "adjunct", "depth", "preposition", "frame"),
    *("clause label", "clause tense", "subordinator", "place in sentence", "opens", "layout"),
    *("governor class", "governor noun", "governor takes things", "speech"),
    *("word before", "word after", "tag before", "tag after"),
)
_CONFIDENCE_BOUNDS = np.array([0.3, 0.5, 0.7, 0.85, 0.95])


def build_mention_inputs(discourse: Discourse) -> Inputs:
    return Inputs.from_features(
        discourse.derive(describe_mentions), head_vector=discourse.derive(compute_head_vectors)
    )


def _build_pronoun_inputs(discourse: Discourse) -> Inputs:
    pairs, rows = discourse.pairs, discourse.pronouns
    is_admitted = pairs.is_admitted

    def count_candidates(mask: Bools) -> tuple[Ints, int]:
        return cap_counts(np.bincount(pairs.owner[mask], minlength=len(rows)), 6)

    mention_features = {
        name: (column[rows], size)
        for name, (column, size) in discourse.derive(describe_mentions).items()
        if name in _PRONOUN_FEATURES
    }
    is_pronoun = ~discourse.mentions.is_nominal[pairs.candidate]
    head, doc = discourse.mentions.head[rows], discourse.tokens.doc
    return Inputs.from_features(
        mention_features
        | describe_contexts(discourse)
        | {
            "pleonastic": (discourse.pleonastic[rows], 2),
            "text before": bucket_counts((head - doc.searchsorted(doc[head])) // 4),
            "text length": bucket_counts(np.bincount(doc)[doc[head]] // 8),
            "candidates": count_candidates(is_admitted),
            "near candidates": count_candidates(is_admitted & (pairs.sentences <= 1)),
            "near pronouns": count_candidates(is_admitted & is_pronoun & (pairs.sentences <= 1)),
        },
        context_vectors=compute_context_vectors(discourse),
    )


def compute_pair_features(discourse: Discourse) -> Features:
    tokens, mentions, pairs = discourse.tokens, discourse.mentions, discourse.pairs
    agreement, lexicon = discourse.agreement, discourse.tokens.lexicon
    pronoun, candidate = pairs.pronoun, pairs.candidate
    person = mentions.person[pronoun]
    is_admitted, is_nominal = pairs.is_admitted, mentions.is_nominal[candidate]
    # The two genders share their weights: the features only say whether the evidence matches.
    is_she, is_gendered = person == Person.SHE, person < Person.IT
    pronoun_class = np.maximum(person - Person.SHE, 0), 3
    entity = discourse.names.entity
    gender_share = lexicon.female_share[tokens.word[discourse.names.given]]
    gender_share = np.where(
        discourse.names.first == mentions.head, gender_share[entity], gender_share
    )[candidate]
    gender_share = (
        np.where(is_she | (gender_share == 0), gender_share, 10 - gender_share) * is_gendered
    )
    gender_share *= tokens.has_capital[mentions.head[candidate]]
    gender, indicators = agreement.gender[candidate], discourse.derive(Indicators)
    is_subject = mentions.function[candidate] == Function.SUBJECT
    kind = np.where(mentions.kind == Kind.COORDINATION, Kind.NOUN, mentions.kind)[candidate]
    # `Gender` and `Person` use the same codes for masculine and feminine.
    gender_match = np.where(gender > 0, 1 + (gender == person), 0), 3
    is_reflexive, is_possessive = mentions.is_reflexive[pronoun], mentions.is_possessive[pronoun]
    return describe_pairs(discourse, pronoun, candidate) | {
        "agrees": cross_features(pairs.agrees, (kind, 7), pronoun_class),
        "animacy": cross_features((agreement.animacy[candidate], 5), pronoun_class),
        "first name": (gender_share, 10),
        "gender": cross_features(gender_match, ~is_gendered),
        "instruction": cross_features(indicators.is_collocated, indicators.is_immediate_reference),
        "binding": cross_features(pairs.is_local, pairs.is_disjoint, is_reflexive, is_possessive),
        "mentions between": bucket_counts(abs(pronoun - candidate)),
        "rivals between": bucket_counts(_count_intervening(discourse, is_admitted)),
        "phrases between": cap_counts(_count_intervening(discourse, is_admitted & is_nominal), 6),
        "pronouns between": cap_counts(_count_intervening(discourse, is_admitted & ~is_nominal), 4),
        "subjects between": cap_counts(_count_intervening(discourse, is_admitted & is_subject), 4),
        **_describe_entities(discourse, discourse.derive(cluster_by_surface_form), "surface"),
    }


def compute_state_features(discourse: Discourse, posteriors: Posteriors) -> Features:
    """Return the state of each candidate's entity at the pronoun, after the first pass."""
    mentions, pairs, pronouns = discourse.mentions, discourse.pairs, discourse.pronouns
    pronoun, candidate = pairs.pronoun, pairs.candidate
    entity = discourse.derive(cluster_by_surface_form).copy()
    entity[pronouns] = posteriors.entity
    candidate_entity, person = entity[candidate], mentions.person[pronoun]
    size = len(mentions) + 1

    def count_preceding(rows: Ints, keys: Ints, query_keys: Ints) -> Ints:
        """Count the `rows` before each pair's pronoun whose key equals `query_keys`."""
        order = np.sort(keys * size + rows)
        return order.searchsorted(query_keys * size + pronoun) - order.searchsorted(
            query_keys * size
        )

    def encode_key(entities: Ints, persons: Ints) -> Ints:
        return entities * (Person.YOU + 1) + persons

    pronoun_keys = encode_key(entity[pronouns], mentions.person[pronouns])
    same_person_count = count_preceding(
        pronouns, pronoun_keys, encode_key(candidate_entity, person)
    )
    other_person_count = (
        count_preceding(pronouns, entity[pronouns], candidate_entity) - same_person_count
    )
    confidence = scatter(
        len(mentions), pronouns, 1 + _CONFIDENCE_BOUNDS.searchsorted(posteriors.confidence), 0
    )
    speaker = discourse.derive(find_speakers)[pronoun]
    previous = find_previous_rows(combine_keys(mentions.doc[pronouns], mentions.person[pronouns]))
    last_entity = np.where(previous >= 0, posteriors.entity[previous], -1)[pairs.owner]
    return {
        "shown": cross_features(
            cap_counts(other_person_count, 2), cap_counts(same_person_count, 4)
        ),
        "frequency": bucket_counts(count_preceding(mentions.rows, entity, candidate_entity)),
        "referent kind": (mentions.kind[candidate_entity], 7),
        "referent animacy": (discourse.agreement.animacy[candidate_entity], 5),
        "referent agrees": ((discourse.agreement.pronouns[candidate_entity] >> person) & 1, 2),
        "confidence": (confidence[candidate], 7),
        "is speaking": ((speaker >= 0) * (1 + (entity[speaker] == candidate_entity)), 3),
        "continues": (last_entity == candidate_entity, 2),
        **_describe_entities(discourse, entity, "resolved"),
    }


def build_first_batch(discourse: Discourse) -> CandidateBatch:
    pairs = discourse.pairs
    used, candidate = renumber_rows(pairs.candidate)
    return CandidateBatch(
        _build_pronoun_inputs(discourse),
        discourse.derive(build_mention_inputs)[used],
        Inputs.from_features(compute_pair_features(discourse)),
        pairs.owner,
        candidate,
    )


def _count_intervening(discourse: Discourse, mask: Bools) -> Ints:
    """Count the pronoun's later candidates that `mask` selects."""
    total = mask.cumsum()
    return total[discourse.pairs.starts[discourse.pairs.owner + 1] - 1] - total


def _describe_entities(discourse: Discourse, entity: Ints, name: str) -> Features:
    """Return the features of each candidate's entity among the pronoun's candidates."""
    mentions, pairs = discourse.mentions, discourse.pairs
    keys = pairs.owner * len(mentions) + entity[pairs.candidate]
    _, group = np.unique(keys, return_inverse=True)
    is_earlier = ~pairs.is_cataphoric
    later_count = count_earlier(group[::-1], is_earlier[::-1])[::-1]

    def count_mentions(mask: Bools) -> Ints:
        return np.bincount(group[mask], minlength=len(group))[group]

    is_subject = is_earlier & (mentions.function[pairs.candidate] == Function.SUBJECT)
    is_latest = pairs.is_admitted & (later_count == 0)
    is_bound = pairs.is_disjoint & ~mentions.is_reflexive[pairs.pronoun]
    return {
        f"{name} count": bucket_counts(count_mentions(is_earlier)),
        f"{name} recent": cap_counts(count_mentions(is_earlier & (pairs.sentences <= 1)), 4),
        f"{name} subjects": cap_counts(count_mentions(is_subject), 4),
        f"{name} later": cap_counts(later_count, 3),
        f"{name} rank": bucket_counts(_count_intervening(discourse, is_latest)),
        f"{name} bound": cross_features(
            count_mentions(is_bound) > 0, count_mentions(pairs.is_local) > 0
        ),
    }
