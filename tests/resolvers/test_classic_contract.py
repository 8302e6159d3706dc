"""What holds for each of the five classic methods."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parses import (
    VOCAB,
    build_doc,
    build_table,
    draw_docs,
    get_candidates,
    get_coreferent_links,
    get_last_link,
    get_mention_texts,
)
from spacy.tokens import Doc

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers import CandidateFilter, create_member

NAMES = "mitkov", "kennedy_boguraev", "cogniac", "decision_tree", "hobbs"
RESOLVERS = {name: create_member(f"{name}_resolver") for name in NAMES}
pytestmark = pytest.mark.parametrize("resolver", RESOLVERS.values(), ids=NAMES)


def list_links_by_doc(resolver, docs):
    discourse = Discourse.from_docs(docs)
    mentions, annotation = discourse.mentions, resolver.resolve(discourse)
    links, proposed = [[] for _ in docs], get_coreferent_links(annotation)
    columns = proposed.anaphor, proposed.antecedent, proposed.explanation
    for anaphor, antecedent, explanation in zip(*columns, strict=True):
        assert mentions.doc[anaphor] == mentions.doc[antecedent]
        offsets = mentions.start[anaphor], mentions.start[antecedent], mentions.end[antecedent]
        links[mentions.doc[anaphor]].append((*offsets, explanation))
    return links


def test_agreement_filters_the_candidates(resolver):
    text = "(nsubj Peter) gave (dative Mary) (dobj the keys/NNS) (prep in (pobj a box)) ."
    expected = {"He": "Peter", "She": "Mary", "They": "the keys", "It": "a box"}
    for pronoun, antecedent in expected.items():
        assert get_last_link(resolver, text, f"(nsubj {pronoun}) fell .")[0] == antecedent


def test_a_firm_match_excludes_a_weak_one_unless_that_is_a_subject(resolver):
    def list_admitted(*sentences):
        discourse = build_table(*sentences, "(nsubj He) left .")
        return get_candidates(
            discourse, resolver.filter_candidates(discourse) == CandidateFilter.ADMITTED
        )

    assert list_admitted("(nsubj Peter) fed (dobj the dog) .") == ["Peter"]
    assert list_admitted("(nsubj Mary) fed (dobj the dog) .") == ["the dog"]
    assert list_admitted("(nsubj The dog) bit (dobj Peter) .") == ["The dog", "Peter"]


def test_binding_filters_the_candidates(resolver):
    sentence = "(nsubj Mary) said (ccomp (nsubj Susan) hurt (dobj {})) ."
    assert get_last_link(resolver, sentence.format("her"))[0] == "Mary"
    assert get_last_link(resolver, sentence.format("herself"))[0] == "Susan"


def test_pleonastic_it_is_neither_anaphor_nor_antecedent(resolver):
    discourse = build_table(
        "(nsubj The pump) stopped .", "(nsubj It) rained .", "Fix/VB (dobj it) ."
    )
    annotation = resolver.resolve(discourse)
    assert get_mention_texts(discourse, annotation.non_referential_indices) == ["It"]
    assert get_mention_texts(discourse, get_coreferent_links(annotation).anaphor) == ["it"]
    assert get_mention_texts(discourse, get_coreferent_links(annotation).antecedent) == ["The pump"]
    assert np.isnan(annotation.links.confidence).all()


def test_filter_candidates_names_the_filter(resolver):
    discourse = build_table(
        "(nsubj Gustav) ran .", "(nsubj Susan) ran .", "(nsubj Mary) saw (dobj her) ."
    )
    filters = resolver.filter_candidates(discourse)
    assert get_candidates(discourse, filters == CandidateFilter.DISAGREES) == ["Gustav"]
    assert get_candidates(discourse, filters == CandidateFilter.ADMITTED) == ["Susan"]
    assert get_candidates(discourse, filters == CandidateFilter.BOUND) == ["Mary"]


def test_nothing_to_resolve(resolver):
    empty, plain, alone = (
        Doc(VOCAB),
        build_doc("(nsubj Mary) ran ."),
        build_doc("(nsubj She) ran ."),
    )
    for docs in ([], [empty], [plain], [alone], [plain, empty, alone]):
        assert list_links_by_doc(resolver, docs) == [[] for _ in docs]
        assert not resolver.filter_candidates(Discourse.from_docs(docs)).any()


@settings(max_examples=40)
@given(st.lists(draw_docs(), min_size=2, max_size=3))
def test_any_parse_gives_valid_links_in_any_batch(resolver, docs):
    assert list_links_by_doc(resolver, docs) == [
        list_links_by_doc(resolver, [doc])[0] for doc in docs
    ]
    discourse = Discourse.from_docs(docs)
    links, pairs = get_coreferent_links(resolver.resolve(discourse)), discourse.pairs
    assert (np.diff(links.anaphor) > 0).all()
    # A link points backward, or else to a phrase that has no link, so there is no cycle.
    assert discourse.mentions.is_nominal[links.antecedent][links.antecedent >= links.anaphor].all()
    is_admitted = resolver.filter_candidates(discourse) == CandidateFilter.ADMITTED
    admitted = set(zip(pairs.pronoun[is_admitted], pairs.candidate[is_admitted], strict=True))
    assert set(zip(links.anaphor, links.antecedent, strict=True)) <= admitted
    expected_anaphors = {pronoun for pronoun, _ in admitted if not discourse.pleonastic[pronoun]}
    assert expected_anaphors == set(links.anaphor)
