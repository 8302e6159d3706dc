import pytest
from parses import build_table, get_candidates, get_last_link

from spacy_arhybrid.resolvers import CandidateFilter
from spacy_arhybrid.resolvers.classic.hobbs import Hobbs

SHE_LEFT = "(nsubj She) left ."
CASES = {
    "a phrase inside the subject": (
        3,
        "Mary's",
        ["(nsubj (poss Mary 's) aunt) saw (dobj her) ."],
    ),
    "a reflexive's subject": (3, "Mary", ["(nsubj Mary) hurt (dobj herself) ."]),
    "past the pronoun's own subject": (
        4,
        "Susan",
        ["(nsubj Susan) ran .", "(nsubj Mary) stood (prep beside (pobj her)) ."],
    ),
    "the subject before the object": (4, "Mary", ["(nsubj Mary) met (dobj Susan) .", SHE_LEFT]),
    "the newest sentence first": (
        4,
        "Susan",
        ["(nsubj Mary) ran .", "(nsubj Peter) ran (prep to (pobj Susan)) .", SHE_LEFT],
    ),
    "breadth first": (
        4,
        "Susan",
        ["(nsubj A photo (prep of (pobj (poss Mary 's) car))) pleased (dobj Susan) .", SHE_LEFT],
    ),
    "left to right": (
        4,
        "Mary",
        ["(nsubj Peter) showed (dative Mary) (dobj Susan) .", SHE_LEFT],
    ),
    "a coordination before its parts": (
        4,
        "Dogs and cats",
        ["(nsubj Dogs/NNS (cc and) (conj cats/NNS)) ran .", "(nsubj They) left ."],
    ),
    "the noun of a relative clause": (
        6,
        "a woman who lost her key",
        ["(nsubj Mary) met (dobj a woman (relcl (nsubj who/WP) lost (dobj (poss her) key))) ."],
    ),
    "not the noun of a prepositional phrase": (
        7,
        "Mary",
        ["(nsubj Mary) met (dobj a woman (prep from (pobj (poss her) town))) ."],
    ),
    "the nearest clause first": (
        7,
        "Susan",
        ["(nsubj Mary) said (ccomp (nsubj Susan) lost (dobj (poss her) key)) ."],
    ),
    "to the right": (
        8,
        "Mary",
        ["(advcl (mark When) (nsubj she) left) , (nsubj Mary) waved ."],
    ),
    "not below an NP on the right": (
        4,
        "Susan",
        [
            "(nsubj Susan) ran .",
            "(advcl (mark When) (nsubj she) left) , (nsubj (poss Mary 's) car) stopped .",
        ],
    ),
}


@pytest.mark.parametrize(("step", "antecedent", "sentences"), CASES.values(), ids=CASES)
def test_the_search_order(step, antecedent, sentences):
    actual, explanation = get_last_link(Hobbs(), *sentences)
    assert (actual, explanation.split(":")[0]) == (antecedent, f"step {step}")


def test_a_candidate_that_the_search_skips_is_screened_out():
    discourse = build_table("(nsubj Mary) stood (prep beside (pobj her)) .")
    assert get_candidates(
        discourse, Hobbs().filter_candidates(discourse) == CandidateFilter.BOUND
    ) == ["Mary"]


def test_the_explanation_says_how_far_back():
    text = "(nsubj Mary) ran .", "(nsubj Peter) ran .", SHE_LEFT
    assert get_last_link(Hobbs(), *text)[1] == "step 4: first in the tree 2 sentences back"
