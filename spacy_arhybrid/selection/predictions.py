"""The members' aligned annotations, and the factors that several selectors index tables by."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..annotation import Annotation
from ..arrays import Floats, Ints, build_mask
from ..codes import build_lookup_table
from ..discourse import Discourse, Function, Person
from ..resolvers.supervision import LabeledDiscourse

PRONOUN_CLASSES = ("he/she", "it", "they", "possessive", "reflexive")
FUNCTIONS = ("subject", "direct object", "indirect object", "attributive", "other")
DISTANCES = ("up to 2 NPs", "more than 2 NPs", "previous sentence", "more than one sentence")
CONFIDENCE_BOUNDS = np.array([0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.94, 0.97])
CONFIDENCE_LEVELS = tuple(f"confidence {bound:.2f}+" for bound in CONFIDENCE_BOUNDS)
FUNCTION_INDICES = build_lookup_table(
    {Function.SUBJECT: 0, Function.OBJECT: 1, Function.INDIRECT: 2, Function.POSSESSOR: 3}, 4
)
# The member that Barbu trusts with reflexives and with ties.
TIE_BREAKER = "kennedy_boguraev_resolver"


class Predictions(NamedTuple):
    """Annotations on one discourse table, by each member's name in the reliability tables."""

    # Of the members that resolve third-person pronouns, and of those that resolve other anaphors.
    pronoun: dict[str, Annotation]
    nominal: dict[str, Annotation]


class Sample(NamedTuple):
    """Gold, and what the members predicted for it without having been trained on it."""

    example: LabeledDiscourse
    predictions: Predictions

    @property
    def discourse(self) -> Discourse:
        return self.example.discourse


def stack_antecedents(annotations: Iterable[Annotation], anaphors: Ints) -> Ints:
    """Return [members, anaphors]: the index of each proposed antecedent, or -1."""
    return np.array([annotation.antecedent_indices[anaphors] for annotation in annotations])


def classify_confidences(confidences: Floats) -> Ints:
    """Return indices of `CONFIDENCE_LEVELS`, and -1 for NaN."""
    levels = CONFIDENCE_BOUNDS.searchsorted(confidences, side="right") - 1
    return np.where(np.isnan(confidences), -1, levels)


def classify_pronouns(discourse: Discourse, rows: Ints) -> Ints:
    """Return each third-person pronoun's index in `PRONOUN_CLASSES`."""
    mentions = discourse.mentions
    classes: Ints = np.maximum(mentions.person[rows] - Person.SHE, 0)
    classes[mentions.is_possessive[rows]] = PRONOUN_CLASSES.index("possessive")
    classes[mentions.is_reflexive[rows]] = PRONOUN_CLASSES.index("reflexive")
    return classes


def classify_functions(discourse: Discourse, rows: Ints) -> Ints:
    """Return each mention's index in `FUNCTIONS`."""
    return FUNCTION_INDICES[discourse.mentions.function[rows]]


def classify_distances(discourse: Discourse, anaphors: Ints, antecedents: Ints) -> Ints:
    """Return each pair's index in `DISTANCES`."""
    sentence = discourse.mentions.sentence
    sentences = abs(sentence[anaphors] - sentence[antecedents])
    return np.where(sentences > 0, 1 + np.minimum(sentences, 2), abs(anaphors - antecedents) > 3)


def find_non_referential(
    discourse: Discourse, annotations: Iterable[Annotation], unlinked: Ints
) -> Ints:
    """Return each "it" of `unlinked` that some member took to refer to nothing."""
    indices = np.concatenate([annotation.non_referential_indices for annotation in annotations])
    is_proposed = build_mask(len(discourse.mentions), indices)
    return unlinked[is_proposed[unlinked] & (discourse.mentions.person[unlinked] == Person.IT)]
