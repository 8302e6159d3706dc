"""The features of each pair of a description and an entity."""

import numpy as np

from ...annotation import Annotation
from ...arrays import Floats, Ints, count_earlier
from ...codes import build_lookup_table
from ..descriptions.features import (
    Feature,
    Features,
    cap_counts,
    cross_features,
)
from ..identity.categories import (
    Category,
    classify_listed_nouns,
    classify_mentions,
    mark_ages,
    mark_proper_names,
)
from ..identity.entities import Definiteness, classify_definiteness
from ..identity.taxonomy import NounRelation
from ..labels import Dep
from ..lexicon import VECTOR_LENGTH
from ..mentions import Function
from ..table import Discourse
from .candidates import NEAR_SENTENCE_COUNT, DescriptionPairs, classify_entity_pronouns

_ROLES = build_lookup_table({Function.SUBJECT: 1, Function.POSSESSOR: 2, Function.OBJECT: 3})
_SENTENCE_BOUNDS = np.array([1, 2, 3, 5, 9])
_FREQUENCY_BOUNDS = np.array([2, 3, 5, 9, 17])
_SIMILARITY_BOUNDS = VECTOR_LENGTH**2 * np.array([0.1, 0.25, 0.4, 0.55, 0.7])


def compute_description_features(
    discourse: Discourse, draft: Annotation, pairs: DescriptionPairs
) -> Features:
    tokens, mentions, entity = discourse.tokens, discourse.mentions, draft.root_indices
    anaphor, latest, is_same_category = pairs.anaphor, pairs.latest, pairs.is_same_category
    head, function = mentions.head[anaphor], mentions.function[anaphor]
    definiteness, gender = discourse.derive(classify_definiteness), discourse.agreement.gender
    is_named = discourse.derive(mark_proper_names)[pairs.main]
    category = discourse.derive(classify_mentions)[anaphor]
    listed = discourse.derive(classify_listed_nouns)[anaphor]
    is_premodified = (mentions.first[anaphor] < head - 1) & ~discourse.derive(mark_ages)[anaphor]
    is_postmodified = mentions.last[anaphor] > head + (function == Function.POSSESSOR)
    shape = cross_features(is_premodified, is_postmodified)
    is_demonstrative = definiteness[anaphor] == Definiteness.DEMONSTRATIVE
    role = _ROLES[function], 4
    distance = mentions.sentence[anaphor] - mentions.sentence[latest]
    sentences = _bucket_values(distance, _SENTENCE_BOUNDS)
    frequency = _bucket_values(count_earlier(entity)[latest] + 1, _FREQUENCY_BOUNDS)
    pronouns = classify_entity_pronouns(discourse, entity)

    return {
        "shape": cross_features(shape, is_demonstrative),
        "shape and category": cross_features(shape, is_same_category, is_named),
        "modifiers": cross_features(
            *(tokens.get_child(dep)[head] >= 0 for dep in (Dep.COMPOUND, Dep.PREP, Dep.APPOS))
        ),
        "role": cross_features(role, is_named),
        "capital": cross_features(tokens.has_capital[head], is_named),
        "plural": cross_features(discourse.agreement.is_plural[anaphor], is_named),
        "categories": cross_features(
            (category, Category.COUNT), (pairs.category, Category.COUNT), is_named
        ),
        "same category": cross_features(is_same_category, is_named, listed > 0),
        "relation": cross_features((pairs.relation, NounRelation.COUNT), is_named),
        "relation and shape": cross_features(pairs.relation > NounRelation.HYPONYM, shape),
        "similarity": cross_features(
            _bucket_values(pairs.similarity, _SIMILARITY_BOUNDS), is_named
        ),
        "sentences": cross_features(sentences, is_named),
        "sentences and determiner": cross_features(sentences, is_demonstrative),
        "frequency": cross_features(frequency, is_named),
        "subject": cross_features(pairs.is_near_subject, role, is_named),
        "rank": cross_features(
            cap_counts(count_earlier(anaphor, is_same_category), 3), is_same_category
        ),
        "rivals": cross_features(
            cap_counts(pairs.count_rivals(is_same_category & (distance <= NEAR_SENTENCE_COUNT)), 3),
            is_named,
        ),
        "antecedent determiner": (definiteness[pairs.antecedent], 7),
        "antecedent function": (mentions.function[pairs.antecedent], 9),
        "embedded": cross_features(mentions.is_embedded[latest], mentions.is_embedded[anaphor]),
        "gender": cross_features(
            gender[anaphor] > 0, gender[pairs.main] > 0, category == Category.PERSON
        ),
        "pronouns": cross_features((pronouns[entity[anaphor]], 3), (pronouns[entity[latest]], 3)),
        "repeats": cap_counts(np.bincount(entity)[entity[anaphor]] - 1, 3),
        "quotation": cross_features(
            tokens.quotation[head] >= 0, tokens.quotation[mentions.head[latest]] >= 0
        ),
    }


def _bucket_values(values: Ints | Floats, bounds: Ints | Floats) -> Feature:
    return bounds.searchsorted(values, "right"), len(bounds) + 1
