"""Agreement and binding, as factors on the probabilities of links.

The encoder scores pairs of mentions, so it can join "he" to an "I" or a "child" whose cluster is
already a woman's. These factors compare the anaphor with the whole cluster.
"""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from ...arrays import Floats, Ints, scatter
from ...discourse import Discourse, Kind, Person
from ...discourse.lexicon import Gender

# A candidate's probable antecedents and their probabilities.
type Options = list[tuple[int, float]]

# None is 0, as the lexicon, the parse and the cluster can each be wrong.
_OTHER_GENDER, _OTHER_NUMBER, _OTHER_ANIMACY, _BOUND = 0.03, 0.2, 0.1, 0.2
# This share of the removed probability goes to "no antecedent", or a remote option would win.
_NO_ANTECEDENT_SHARE = 0.05
# By the `Person` of the anaphor and then of the cluster: none, he, she, it, they.
_AGREEMENT_FACTORS = (
    (1, 1, 1, 1, 1),
    (1, 1, _OTHER_GENDER, _OTHER_ANIMACY, _OTHER_NUMBER),
    (1, _OTHER_GENDER, 1, _OTHER_ANIMACY, _OTHER_NUMBER),
    (1, _OTHER_ANIMACY, _OTHER_ANIMACY, 1, 1),
    (1, _OTHER_NUMBER, _OTHER_NUMBER, 1, 1),
)
# Added to the score of a name for a pronoun that the user's `genders` give it.
_DECLARED_BONUS = 4.0


class ClusterConstraints:
    """Call `reweigh_options` and then `add_to_cluster` for each candidate, in order."""

    def __init__(self, persons: Sequence[int], disjoint: Mapping[int, Sequence[int]]) -> None:
        """Take each candidate's `Person`, and the candidates that binding rules out for it."""
        self._persons, self._disjoint = persons, disjoint
        self._votes: dict[int, list[float]] = {}
        self._cluster_persons: dict[int, int] = {}

    @classmethod
    def from_discourse(cls, discourse: Discourse, words: Ints) -> Self:
        """`words` holds the token row of each candidate."""
        persons = _infer_persons(discourse)[words].tolist()
        return cls(persons, _find_disjoint_candidates(discourse, words))

    def reweigh_options(self, anaphor: int, options: Options, clusters: Sequence[int]) -> Options:
        """Return `options` with the factors applied, and normalized with "no antecedent"."""
        if not (person := self._persons[anaphor]):
            return options
        factors = _AGREEMENT_FACTORS[person]
        disjoint = {clusters[candidate] for candidate in self._disjoint.get(anaphor, ())}
        total, weighted = 1.0, []
        for antecedent, probability in options:
            cluster = clusters[antecedent]
            weight = probability * factors[self._cluster_persons.get(cluster, Person.NONE)]
            # The antecedent's own gender is surer evidence than its cluster's, so it counts again.
            is_other_gender = factors[self._persons[antecedent]] == _OTHER_GENDER
            weight *= _OTHER_GENDER if is_other_gender else 1
            weight *= _BOUND if cluster in disjoint else 1
            total -= (1 - _NO_ANTECEDENT_SHARE) * (probability - weight)
            weighted.append((antecedent, weight))
        return [(antecedent, weight / total) for antecedent, weight in weighted]

    def add_to_cluster(self, candidate: int, cluster: int, confidence: float) -> None:
        if person := self._persons[candidate]:
            votes = self._votes.setdefault(cluster, [0.0] * len(_AGREEMENT_FACTORS))
            votes[person] += confidence
            self._cluster_persons[cluster] = votes.index(max(votes))


def score_declared_genders(discourse: Discourse, anaphors: Ints, antecedents: Ints) -> Floats:
    """Return what the user's `genders` add to the score of each pair of head words."""
    person = discourse.derive(_get_pronoun_persons)[anaphors, None]
    allowed = discourse.derive(_get_declared_genders)[antecedents]
    agrees = (allowed >> person) & 1 > 0
    return np.where((person > 0) & (allowed > 0), np.where(agrees, _DECLARED_BONUS, -np.inf), 0)


def _get_declared_genders(discourse: Discourse) -> Ints:
    """Return, by token, the bits of the pronouns that the user's `genders` give a name."""
    agreement = discourse.agreement
    return _scatter_to_heads(discourse, agreement.pronouns * agreement.is_declared)


def _get_pronoun_persons(discourse: Discourse) -> Ints:
    """Return, by token, the `Person` of a third-person pronoun."""
    mentions = discourse.mentions
    return _scatter_to_heads(discourse, mentions.person * (mentions.kind == Kind.PRONOUN))


def _infer_persons(discourse: Discourse) -> Ints:
    """Return, by token, the `Person` of a third-person pronoun or of a phrase with a gender."""
    agreement, pronoun_persons = discourse.agreement, discourse.derive(_get_pronoun_persons)
    gender = agreement.gender * ~(agreement.is_declared | agreement.is_plural)
    persons = Person.HE * (gender == Gender.MASCULINE) + Person.SHE * (gender == Gender.FEMININE)
    return np.where(pronoun_persons > 0, pronoun_persons, _scatter_to_heads(discourse, persons))


def _scatter_to_heads(discourse: Discourse, values: Ints) -> Ints:
    """Return a column over the tokens with each mention's value at its head word, and else 0."""
    return scatter(len(discourse.tokens), discourse.head_words, values, 0)


def _find_disjoint_candidates(discourse: Discourse, words: Ints) -> dict[int, list[int]]:
    """Return the earlier candidates that binding or turn-taking rules out for each pronoun."""
    disjoint: dict[int, list[int]] = {}
    if not len(discourse.pronouns):
        return disjoint
    pairs = discourse.pairs
    indices = scatter(len(discourse.tokens), words, np.arange(len(words)))[discourse.head_words]
    is_used = pairs.is_disjoint & ~pairs.is_cataphoric & (indices[pairs.candidate] >= 0)
    is_used &= ~discourse.mentions.is_reflexive[pairs.pronoun]
    columns = (indices[rows[is_used]].tolist() for rows in (pairs.pronoun, pairs.candidate))
    for pronoun, candidate in zip(*columns, strict=True):
        disjoint.setdefault(pronoun, []).append(candidate)
    # The last two labels are the speaker's and, most often, the addressee's.
    speakers = discourse.tokens.is_repeated_label[words].nonzero()[0]
    if len(speakers):
        pronouns = indices[discourse.pronouns]
        docs = discourse.tokens.doc[words].tolist()
        for pronoun, end in zip(pronouns.tolist(), speakers.searchsorted(pronouns), strict=True):
            recent = speakers[max(end - 2, 0) : end].tolist()
            disjoint.setdefault(pronoun, []).extend(s for s in recent if docs[s] == docs[pronoun])
    return disjoint
