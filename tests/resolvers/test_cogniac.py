import pytest
from parses import build_table, get_candidates, get_last_link

from spacy_arhybrid.resolvers import CandidateFilter, create_member
from spacy_arhybrid.resolvers.classic.cogniac import Cogniac

MET = "(nsubj Mary) met (dobj Susan) ."
SHE_LEFT = "(nsubj She) left ."
STOPPED = "(nsubj The pump) stopped ."
SAW_HER = "(nsubj Peter) saw (dobj her) ."
CASES = [
    (1, "Mary", ["(nsubj Mary) ran .", STOPPED, STOPPED, SHE_LEFT]),
    (2, "Susan", ["(nsubj Mary) told (dobj Susan) (prep about (pobj herself)) ."]),
    (3, "Anna", [MET, "(nsubj Anna) ran .", SHE_LEFT]),
    (
        4,
        "her",
        [
            "(nsubj Mary) gave (dobj (poss her) key) (dative to (pobj Susan)) .",
            "(nsubj Peter) took (dobj (poss her) hat) .",
        ],
    ),
    (5, "Anna", [MET, "(nsubj Anna) lost (dobj (poss her) hat) ."]),
    (6, "Mary", [MET, SHE_LEFT]),
    (6, "Mary's", ["(nsubj (poss Mary 's) car) hit (dobj Susan) .", SHE_LEFT]),
    (7, "Mary", [MET, SAW_HER]),
    (7, "She", [MET, "(nsubj She) told (dobj Anna) (prep about (pobj (poss her) job)) ."]),
    (8, "Susan", [MET, STOPPED, SAW_HER]),
    (8, "the aunt of Susan", ["Meet/VB (dobj the aunt (prep of (pobj Susan))) .", SAW_HER]),
]


@pytest.mark.parametrize(("rule", "antecedent", "sentences"), CASES)
def test_the_first_rule_that_fires_decides(rule, antecedent, sentences):
    actual, explanation = get_last_link(Cogniac(), *sentences)
    assert (actual, explanation.split(":")[0]) == (antecedent, f"rule {rule}")


@pytest.mark.parametrize(("rule", "antecedent", "sentences"), CASES)
def test_high_precision_stops_after_rule_six(rule, antecedent, sentences):
    actual, _ = get_last_link(Cogniac(high_precision=True), *sentences)
    assert actual == (antecedent if rule <= 6 else None)


def test_uniqueness_counts_entities_and_not_mentions():
    text = "(nsubj (compound Mary) Byron) ran .", "(nsubj She) fell .", "(nsubj Mary) cried ."
    assert get_last_link(Cogniac(), *text, SAW_HER) == ("Mary", "rule 1: unique in the discourse")


def test_two_entities_in_the_subject_are_not_unique():
    text = "(nsubj (poss Mary 's) aunt) ran .", SHE_LEFT
    assert get_last_link(Cogniac(high_precision=True), *text) == (None, None)


def test_the_whole_entity_of_a_coargument_is_ruled_out():
    text = MET, "(nsubj She) thanked (dobj her) ."
    assert get_last_link(Cogniac(), *text) == ("Susan", "rule 1: unique in the discourse")
    discourse = build_table(*text)
    assert get_candidates(
        discourse, Cogniac().filter_candidates(discourse) == CandidateFilter.BOUND
    ) == [
        "Mary",
        "She",
    ]


def test_the_settings_build_the_same_resolver():
    assert create_member("cogniac_resolver", **Cogniac(high_precision=True).settings).high_precision
