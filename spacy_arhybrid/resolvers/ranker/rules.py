"""Rules that correct the ranker for cases that the corpora have too rarely or label oddly."""

import numpy as np

from ...arrays import find_best_rows
from ...codes import build_lookup_mask
from ...discourse import Discourse, Function, Kind, Person
from ...discourse.lexicon import Gender
from ...discourse.pleonastic import Frame
from ..corrections import LinkProbabilities, correct_probabilities
from ..posteriors import NON_REFERENTIAL, UNNAMED
from .network import CandidateScores

_PLEONASTIC_FRAMES = build_lookup_mask(Frame.TIME, Frame.WEATHER, Frame.CLEFT, Frame.EXPLETIVE)
# The share of the probability that a rule reassigns.
_RULE_WEIGHT = 0.8
_MAX_MISMATCH_PROBABILITY = 0.4


def apply_rules(discourse: Discourse, probabilities: CandidateScores) -> CandidateScores:
    """Return `probabilities` after the rules have reassigned probability."""
    mentions, pairs = discourse.mentions, discourse.pairs
    # Weather, time and clefts refer to nothing.
    retained_share = 1 - _RULE_WEIGHT * _PLEONASTIC_FRAMES[discourse.frames[discourse.pronouns]]
    links = probabilities.pairs * retained_share[pairs.owner]
    none = probabilities.none * retained_share[:, None]
    none[:, NON_REFERENTIAL] += 1 - retained_share

    # A name of the other gender may be a surname, so its probability is capped, not zeroed.
    person, gender = mentions.person[pairs.pronoun], discourse.agreement.gender[pairs.candidate]
    is_mismatch = (person == Person.HE) & (gender == int(Gender.FEMININE))
    is_mismatch |= (person == Person.SHE) & (gender == int(Gender.MASCULINE))
    excess = np.maximum(links - _MAX_MISMATCH_PROBABILITY, 0) * is_mismatch
    links -= excess
    none[:, UNNAMED] += np.bincount(pairs.owner, excess, len(none))

    # After "Ann and Bob left", "they" has an antecedent, though corpora often label none.
    is_group = (mentions.kind == Kind.COORDINATION) & (mentions.function == Function.SUBJECT)
    if is_group.any():
        is_near = (pairs.sentences <= 1) & ~pairs.is_cataphoric & ~pairs.is_disjoint
        is_they = mentions.person[pairs.pronoun] == Person.THEY
        rows = np.flatnonzero(is_group[pairs.candidate] & is_near & is_they)
        rows = rows[find_best_rows(pairs.owner[rows], links[rows])]
        links[rows] += _RULE_WEIGHT * none[pairs.owner[rows], UNNAMED]
        none[pairs.owner[rows], UNNAMED] *= 1 - _RULE_WEIGHT
    return CandidateScores(links, none)


def apply_corrections(discourse: Discourse, probabilities: CandidateScores) -> CandidateScores:
    """Return `probabilities` after the corrections that the neural members get too."""
    pairs, none = discourse.pairs, probabilities.none
    given = LinkProbabilities(
        pairs.owner,
        pairs.candidate,
        discourse.mentions.head[pairs.candidate],
        probabilities.pairs,
        none[:, UNNAMED],
        none[:, NON_REFERENTIAL],
    )
    corrected = correct_probabilities(discourse, given)
    return CandidateScores(
        corrected.links, np.array([corrected.unnamed, corrected.non_referential]).T
    )
