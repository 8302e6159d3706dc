import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parses import build_table, draw_docs, get_mention_text

from spacy_arhybrid.arrays import find_roots
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.identity.entities import cluster_by_surface_form
from spacy_arhybrid.resolvers.ranker.network import CandidateScores
from spacy_arhybrid.resolvers.ranker.posteriors import compute_posteriors


def build_posteriors(discourse, *links):
    """`links` gives, for each pronoun, the probability of each candidate by its text."""
    pairs = discourse.pairs
    probability = np.array(
        [
            links[owner].get(get_mention_text(discourse, candidate), 0.0)
            for owner, candidate in zip(pairs.owner, pairs.candidate, strict=True)
        ]
    )
    unnamed = 1 - np.bincount(pairs.owner, probability, len(links))
    return compute_posteriors(
        discourse, CandidateScores(probability, np.stack([unnamed, 0 * unnamed], axis=1))
    )


def test_mentions_of_one_entity_add_up_against_a_likelier_single_one():
    discourse = build_table(
        "(nsubj (compound Ann) Lee) met (dobj Mary) .", "(nsubj Lee) left .", "(nsubj She) ran ."
    )
    posteriors = build_posteriors(discourse, {"Ann Lee": 0.25, "Mary": 0.4, "Lee": 0.35})
    assert get_mention_text(discourse, posteriors.antecedent[0]) == "Lee"
    assert posteriors.confidence[0] == pytest.approx(0.6)


def test_uncertainty_propagates_along_the_links():
    discourse = build_table(
        "(nsubj Ann) met (dobj Mary) .", "(nsubj She) lost (dobj (poss her) key) ."
    )
    posteriors = build_posteriors(discourse, {"Ann": 0.6, "Mary": 0.4}, {"She": 1.0})
    assert get_mention_text(discourse, posteriors.antecedent[1]) == "She"
    assert posteriors.confidence.tolist() == pytest.approx([0.6, 0.6])


def test_a_pronoun_does_not_link_to_a_pronoun_of_another_entity():
    discourse = build_table(
        "(nsubj Ann) met (dobj Mary) .", "(nsubj She) lost (dobj (poss her) key) ."
    )
    posteriors = build_posteriors(discourse, {"Ann": 0.55, "Mary": 0.45}, {"She": 0.7, "Mary": 0.3})
    assert [get_mention_text(discourse, row) for row in posteriors.antecedent] == ["Ann", "Mary"]


def test_pronouns_that_nothing_names_still_form_a_chain():
    discourse = build_table("(nsubj He) lost (dobj (poss his) key) .")
    posteriors = build_posteriors(discourse, {}, {"He": 0.9})
    assert [get_mention_text(discourse, row) for row in posteriors.antecedent] == [None, "He"]


@given(draw_docs(), st.integers(0, 99))
def test_the_links_lead_to_the_entities_that_were_chosen(doc, seed):
    discourse, random = Discourse.from_docs([doc]), np.random.default_rng(seed)
    pairs, pronouns = discourse.pairs, discourse.pronouns
    links, none = random.random(len(pairs)) ** 4, random.random((len(pronouns), 2)) ** 4
    total = np.bincount(pairs.owner, links, len(pronouns)) + none.sum(1)
    posteriors = compute_posteriors(
        discourse, CandidateScores(links / total[pairs.owner], none / total[:, None])
    )
    parent = discourse.mentions.rows.copy()
    parent[pronouns] = np.where(posteriors.antecedent >= 0, posteriors.antecedent, pronouns)
    reached = discourse.derive(cluster_by_surface_form)[find_roots(parent)[pronouns]]
    assert reached.tolist() == posteriors.entity.tolist()
