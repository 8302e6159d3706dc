"""From the probabilities of antecedents to links."""

import numpy as np
import pytest

from spacy_arhybrid.annotation import NO_REFERENT, MentionKind
from spacy_arhybrid.discourse import Discourse, Person
from spacy_arhybrid.resolvers.neural.constraints import ClusterConstraints
from spacy_arhybrid.resolvers.neural.decoding import decode_antecedents

KINDS = {
    "N": (MentionKind.NOUN, Person.NONE),
    "queen": (MentionKind.NOUN, Person.SHE),
    "he": (MentionKind.THIRD_PERSON, Person.HE),
    "she": (MentionKind.THIRD_PERSON, Person.SHE),
    "they": (MentionKind.THIRD_PERSON, Person.THEY),
    "I": (MentionKind.PARTICIPANT, Person.NONE),
}


def decode_candidates(*candidates, empty=0.0, disjoint=None):
    """Return {anaphor: (antecedent, confidence)} for pairs of a kind and its antecedents."""
    kinds, persons = zip(*(KINDS[kind] for kind, _ in candidates), strict=True)
    constraints = ClusterConstraints(persons, disjoint or {})
    antecedents = [list(probabilities.items()) for _, probabilities in candidates]
    links = decode_antecedents(kinds, antecedents, np.full(len(kinds), empty), constraints)
    columns = links.anaphor.tolist(), links.antecedent.tolist(), links.confidence.round(2).tolist()
    return {
        anaphor: (antecedent, value) for anaphor, antecedent, value in zip(*columns, strict=True)
    }


def test_a_clusters_mentions_together_outweigh_the_most_probable_antecedent():
    links = decode_candidates(("N", {}), ("N", {0: 1}), ("N", {}), ("N", {0: 0.25, 1: 0.3, 2: 0.4}))
    assert links[3] == (1, 0.55)


def test_a_noun_that_is_probably_new_gets_no_link():
    assert decode_candidates(("N", {}), ("N", {0: 0.4})) == {}


def test_a_noun_links_past_a_pronoun_to_the_clusters_noun():
    assert decode_candidates(("N", {}), ("he", {0: 0.9}), ("N", {1: 0.8}))[2] == (0, 0.8)


def test_a_pronoun_inherits_the_doubt_of_the_pronoun_that_it_links_to():
    links = decode_candidates(("N", {}), ("N", {}), ("he", {0: 0.6, 1: 0.4}), ("he", {2: 1}))
    assert links == {2: (0, 0.6), 3: (2, 0.6)}


def test_a_pronoun_reaches_a_speaker_through_that_speakers_i():
    links = decode_candidates(("N", {}), ("I", {0: 0.9}), ("he", {1: 0.8}))
    assert links == {1: (0, 0.9), 2: (0, 0.8)}


def test_a_pronoun_that_opens_its_cluster_links_forward():
    assert decode_candidates(("he", {}), ("N", {0: 0.9})) == {0: (1, 0.9)}


@pytest.mark.parametrize(("empty", "expected"), [(0.9, NO_REFERENT), (0.0, 0)])
def test_a_weak_link_gives_way_only_if_the_pronoun_heads_no_mention(empty, expected):
    assert decode_candidates(("N", {}), ("he", {0: 0.3}), empty=empty)[1][0] == expected


def test_a_pronoun_avoids_a_cluster_of_the_other_gender():
    links = decode_candidates(("queen", {}), ("I", {0: 1}), ("N", {}), ("he", {1: 0.8, 2: 0.2}))
    assert links[3] == (2, 0.76)


@pytest.mark.parametrize(("pronoun", "expected"), [("she", 0), ("he", 2), ("they", 2)])
def test_a_pronoun_gives_its_cluster_a_gender_and_a_number(pronoun, expected):
    links = decode_candidates(("N", {}), ("she", {0: 1}), ("N", {}), (pronoun, {0: 0.7, 2: 0.3}))
    assert links[3][0] == expected


def test_binding_lowers_every_mention_of_the_subjects_cluster():
    candidates = ("N", {}), ("N", {}), ("N", {0: 1}), ("he", {0: 0.6, 1: 0.4})
    assert decode_candidates(*candidates)[3][0] == 0
    assert decode_candidates(*candidates, disjoint={3: [2]})[3][0] == 1


def test_the_constraints_come_from_the_lexicon_and_the_parse(parse):
    discourse = Discourse.from_docs([parse("The queen left, and the guard followed him.")])
    constraints = ClusterConstraints.from_discourse(discourse, np.array([1, 6, 8]))
    for candidate in (0, 1):
        constraints.add_to_cluster(candidate, candidate, 1)
    (_, queen), (_, guard) = constraints.reweigh_options(2, [(0, 0.25), (1, 0.25)], [0, 1, 2])
    assert queen < guard / 5 < 0.02


def test_the_speaker_and_the_addressee_are_improbable_antecedents(parse):
    discourse = Discourse.from_docs([parse("Tom: Call Bob.\nJim: Why?\nTom: Ask him.\nJim: Yes.")])
    constraints = ClusterConstraints.from_discourse(discourse, np.array([3, 5, 9, 12]))
    options = constraints.reweigh_options(3, [(0, 0.3), (1, 0.3), (2, 0.3)], [0, 1, 2, 3])
    bob, jim, tom = (probability for _, probability in options)
    assert jim == tom == pytest.approx(bob / 5)
