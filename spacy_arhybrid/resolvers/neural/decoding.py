"""From the probabilities of antecedents to links.

A first pass puts each mention in the most probable earlier cluster, summing over that cluster's
mentions. Names and nouns link within their clusters. A second pass carries each third-person
pronoun's probabilities along its links, so that it picks a referent and not just a link.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...annotation import Links, MentionKind
from ...arrays import Floats
from ..posteriors import propagate_probabilities
from .constraints import ClusterConstraints, Options

# The minimum probability that a name, a noun or a participant has any antecedent.
MIN_ANAPHOR_PROBABILITY = 0.5
# As in `posteriors`, but higher: when this model doubts that a referent is named, it seldom is.
NAMED_ODDS = 0.4
# A pronoun with no earlier referent links forward to a name or noun within this many candidates.
_MAX_CATAPHORA_DISTANCE = 8

_THIRD_PERSON, _PARTICIPANT = MentionKind.THIRD_PERSON.value, MentionKind.PARTICIPANT.value


class _Link(NamedTuple):
    anaphor: int
    antecedent: int
    confidence: float


def decode_antecedents(
    kinds: Sequence[int],
    antecedents: Iterable[Options],
    empty: Floats,
    constraints: ClusterConstraints,
) -> Links:
    """Return links between candidates. `empty` is the probability that each is no mention.

    Of `kinds`, only the two kinds of pronoun are told apart from the rest.
    """
    clusters = list(range(len(kinds)))
    # By cluster: its latest and first name or noun, and the link to that from an earlier pronoun.
    latest_nominals: dict[int, int] = {}
    first_nominals: dict[int, int] = {}
    cataphoric: dict[int, _Link] = {}
    links, pronouns, pronoun_links, remainders = [], [], [], []
    for anaphor, (kind, scored) in enumerate(zip(kinds, antecedents, strict=True)):
        options, confidence = constraints.reweigh_options(anaphor, scored, clusters), 1.0
        masses: dict[int, float] = {}
        for antecedent, probability in options:
            masses[clusters[antecedent]] = masses.get(clusters[antecedent], 0.0) + probability
        total = sum(masses.values())
        if kind == _THIRD_PERSON:
            pronouns.append(anaphor)
            # A participant stands for its cluster's name or noun.
            targets = [
                (latest_nominals.get(clusters[a]) if kinds[a] == _PARTICIPANT else a, probability)
                for a, probability in options
            ]
            usable = [
                (a, first_nominals.get(clusters[a], a), probability)
                for a, probability in targets
                if a is not None
            ]
            pronoun_links.append(usable)
            remainders.append(max(1 - sum(probability for _, _, probability in usable), 0.0))
        if total > MIN_ANAPHOR_PROBABILITY:
            cluster = clusters[anaphor] = max(masses, key=masses.__getitem__)
            confidence = min(masses[cluster], 1.0)
            members = [(p, a) for a, p in options if clusters[a] == cluster]
            if kind == _PARTICIPANT:
                links.append(_Link(anaphor, max(members)[1], confidence))
            elif kind != _THIRD_PERSON and cluster in latest_nominals:
                nominals = [(p, a) for p, a in members if kinds[a] > _PARTICIPANT]
                antecedent = max(nominals)[1] if nominals else latest_nominals[cluster]
                links.append(_Link(anaphor, antecedent, confidence))
            elif kind != _THIRD_PERSON:
                cataphoric[cluster] = _Link(cluster, anaphor, confidence)
        constraints.add_to_cluster(anaphor, clusters[anaphor], confidence)
        if kind > _PARTICIPANT:
            latest_nominals[clusters[anaphor]] = anaphor
            first_nominals.setdefault(clusters[anaphor], anaphor)

    is_empty = empty[pronouns]
    none = np.array(remainders)[:, None] * np.stack([1 - is_empty, is_empty], axis=1)
    posteriors = propagate_probabilities(pronouns, pronoun_links, none, NAMED_ODDS)
    columns = pronouns, posteriors.antecedent.tolist(), posteriors.confidence.tolist()
    links += [link for link in map(_Link, *columns, strict=True) if link.antecedent >= 0]
    linked = {link.anaphor for link in links}
    links += [
        link
        for link in cataphoric.values()
        if link.anaphor not in linked and link.antecedent - link.anaphor <= _MAX_CATAPHORA_DISTANCE
    ]
    linked = {link.anaphor for link in links}
    non_referential = [
        p for p, (_, e) in zip(pronouns, none, strict=True) if e > 0.5 and p not in linked
    ]
    return Links.build(
        [link.anaphor for link in links],
        [link.antecedent for link in links],
        [_EXPLANATIONS[round(100 * link.confidence)] for link in links],
        [link.confidence for link in links],
        non_referential,
    )


_EXPLANATIONS = [f"the encoder's most probable entity, at {percent}%" for percent in range(101)]
