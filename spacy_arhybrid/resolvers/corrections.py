"""Corrects a learned resolver's probabilities by plausibility, topic and construction."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..discourse import Discourse
from ..discourse.nounless import compute_noun_factors
from ..discourse.plausibility import compute_link_factors, compute_word_factors, find_coordinations
from ..discourse.topics import Topics, find_topics

_MIN_CORRECTED_PROBABILITY = 0.002
# This share of an implausible link's probability goes to "unnamed", or a remote link would win.
_UNNAMED_SHARE = 0.1
# This share of the probability of "unnamed" goes to a recent coordination.
_COORDINATION_SHARE = 0.5
# A model's certainty must not outweigh the construction, so its odds of a noun are capped.
_MAX_NOUN_PROBABILITY = 0.95


@dataclass(frozen=True)
class LinkProbabilities:
    """A distribution for each of `Discourse.pronouns`, over its links and two "none" classes."""

    # By link: the pronoun's index, and the candidate's mention row (or -1) and token row.
    owner: Ints
    candidate: Ints
    word: Ints
    links: Floats
    # By pronoun: a referent that no earlier phrase names, and no noun for a referent.
    unnamed: Floats
    non_referential: Floats

    def sum_by_pronoun(self, values: Floats) -> Floats:
        return np.bincount(self.owner, values, len(self.unnamed))


def find_preferred_mentions(discourse: Discourse) -> list[Ints]:
    """Return columns over the pronouns, with a mention whose link can gain probability, or -1."""
    topics = discourse.derive(find_topics)
    return [discourse.derive(find_coordinations), *([topics.mention] if topics else [])]


def correct_probabilities(discourse: Discourse, given: LinkProbabilities) -> LinkProbabilities:
    """Return the corrected distributions. Only a link that `given` has can gain probability."""
    corrected = _apply_link_factors(discourse, given)
    coordinations = discourse.derive(find_coordinations)
    if coordinations.max() >= 0:
        corrected = _prefer_coordinations(corrected, coordinations)
    if topics := discourse.derive(find_topics):
        corrected = _prefer_topics(discourse, corrected, topics)
    factors = discourse.derive(compute_noun_factors)[discourse.pronouns]
    return _apply_noun_factors(corrected, factors) if factors.min() < 1 else corrected


def _apply_link_factors(discourse: Discourse, given: LinkProbabilities) -> LinkProbabilities:
    rows = ((given.candidate >= 0) & (given.links > _MIN_CORRECTED_PROBABILITY)).nonzero()[0]
    links = given.links.astype(float)
    links[rows] *= compute_link_factors(
        discourse, discourse.pronouns[given.owner[rows]], given.candidate[rows]
    )
    if len(rows := (given.candidate < 0).nonzero()[0]):
        links[rows] *= compute_word_factors(discourse, given.word[rows])
    removed = given.sum_by_pronoun(given.links - links)
    total = 1 - (1 - _UNNAMED_SHARE) * removed
    unnamed = given.unnamed + _UNNAMED_SHARE * removed
    return replace(
        given,
        links=links / total[given.owner],
        unnamed=unnamed / total,
        non_referential=given.non_referential / total,
    )


def _prefer_coordinations(given: LinkProbabilities, coordinations: Ints) -> LinkProbabilities:
    """Corpora often label "Ann" and "Bob" but not "Ann and Bob", so models doubt that link."""
    is_preferred = (given.candidate == coordinations[given.owner]) & (given.candidate >= 0)
    moved = _COORDINATION_SHARE * given.unnamed * given.sum_by_pronoun(is_preferred * 1.0)
    links = given.links + is_preferred * moved[given.owner]
    return replace(given, links=links, unnamed=given.unnamed - moved)


def _prefer_topics(
    discourse: Discourse, given: LinkProbabilities, topics: Topics
) -> LinkProbabilities:
    """Move probability from earlier sections to the pronoun's own section and to its topic."""
    owner = given.owner
    is_topic = (given.candidate == topics.mention[owner]) & (given.candidate >= 0)
    share = topics.share * given.sum_by_pronoun(is_topic * 1.0)
    is_inside = (given.word >= topics.section_start[owner]) & ~is_topic
    removed = given.links * share[owner] * ~(is_inside | is_topic)
    unnamed_share = share * ~discourse.pleonastic[discourse.pronouns]
    moved = given.sum_by_pronoun(removed) + unnamed_share * given.unnamed
    inside = given.links * is_inside
    gains = inside + is_topic * (1 - given.sum_by_pronoun(inside))[owner]
    links = given.links - removed + gains * moved[owner]
    return replace(given, links=links, unnamed=given.unnamed * (1 - unnamed_share))


def _apply_noun_factors(given: LinkProbabilities, factors: Floats) -> LinkProbabilities:
    """Multiply each pronoun's odds of a link to a mention by its value in `factors`."""
    is_noun = given.candidate >= 0
    probability = np.minimum(given.sum_by_pronoun(given.links * is_noun), _MAX_NOUN_PROBABILITY)
    retained = factors / (1 - probability * (1 - factors))
    links = np.where(is_noun, given.links * retained[given.owner], given.links)
    removed = given.sum_by_pronoun(given.links - links) + given.unnamed * (1 - factors)
    return replace(
        given,
        links=links,
        unnamed=given.unnamed * factors,
        non_referential=given.non_referential + removed,
    )
