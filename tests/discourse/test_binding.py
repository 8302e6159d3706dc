import pytest
from parses import build_table, get_candidates, get_mention_text

from spacy_arhybrid.discourse.pairs import EARLIER_CANDIDATES

# Each sentence, and the candidates that binding leaves to its last pronoun.
FREE = [
    ("(nsubj Mary) saw (dobj her) .", []),
    ("(nsubj Mary) saw (dobj herself) .", ["Mary"]),
    ("(nsubj Mary) saw (dobj (poss her) car) .", ["Mary"]),
    ("(nsubj Mary) spoke (prep to (pobj her)) .", []),
    ("(nsubj Mary) looked (prep behind (pobj her)) .", ["Mary"]),
    ("(nsubj (poss Mary 's) aunt) saw (dobj her) .", ["Mary's"]),
    ("(nsubj (poss Mary 's) aunt) saw (dobj herself) .", ["Mary's aunt"]),
    ("(nsubj Mary) said (ccomp (nsubj Susan) saw (dobj her)) .", ["Mary"]),
    ("(nsubj Mary) said (ccomp (nsubj Susan) saw (dobj herself)) .", ["Susan"]),
    ("(nsubj Mary) tried (xcomp (aux to) see/VB (dobj her)) .", []),
    ("(nsubj Mary) asked (dobj Susan) (xcomp (aux to) help/VB (dobj her)) .", ["Mary"]),
    ("(nsubj Mary) asked (dobj Susan) (xcomp (aux to) help/VB (dobj herself)) .", ["Susan"]),
    ("(nsubj Mary) came (cc and) (conj hit (dobj her)) .", []),
    ("(nsubj Mary) found (ccomp (nsubj herself) alone/JJ) .", ["Mary"]),
    ("(nsubj The queen (appos herself)) came .", ["The queen herself"]),
    ("(nsubj She) said (ccomp (nsubj Mary) left) .", []),
    ("(advcl (mark When) (nsubj she) left) , (nsubj Mary) waved .", ["Mary"]),
    ("(nsubj (poss Her) car) hit (dobj Mary) .", ["Mary"]),
    ("(nsubj (poss Her) aunt) left .", []),
    ("(nsubj A copy (prep of (pobj it))) fell .", []),
    ("(nsubj Dogs/NNS (cc and) (conj (poss their) toys/NNS)) fell .", ["Dogs"]),
    ("(nsubj The girl (relcl (nsubj she) taught)) left .", []),
    ("(nsubj A girl (relcl (nsubj who/WP) saw (dobj her))) left .", []),
    (
        "(nsubj A girl (relcl (nsubj who/WP) fed (dobj (poss her) cats/NNS))) left .",
        ["A girl who fed her cats"],
    ),
]


@pytest.mark.parametrize(("sentence", "expected"), FREE)
def test_what_binding_leaves(sentence, expected):
    discourse = build_table(sentence)
    assert (
        get_candidates(discourse, discourse.pairs.agrees & ~discourse.pairs.is_disjoint) == expected
    )


def test_a_reflexive_argument_cannot_reach_an_earlier_sentence():
    discourse = build_table("(nsubj Susan) ran .", "(nsubj Mary) hurt (dobj herself) .")
    assert get_candidates(discourse, discourse.pairs.is_disjoint) == ["Susan"]


def test_a_reflexive_without_a_subject_can():
    discourse = build_table("(nsubj Susan) ran .", "(advmod All) by/IN (pobj herself) .")
    assert get_candidates(discourse, ~discourse.pairs.is_disjoint) == ["Susan"]


def test_a_command_has_no_subject():
    discourse = build_table("Open/VB (dobj it) .")
    assert get_mention_text(discourse, discourse.subject[0]) is None


def test_candidates_are_the_nearest_possible_ones_and_later_nouns_of_the_sentence():
    discourse = build_table(
        *["(nsubj The aunt) fixed (dobj the pump) ."] * 40,
        "(advcl (mark When) (nsubj she) left) , (nsubj the girl) saw (dobj him) .",
        "(nsubj The queen) came .",
    )
    pairs = discourse.pairs
    actual = [get_mention_text(discourse, row) for row in pairs.candidate[: pairs.starts[1]]]
    assert actual == ["The aunt"] * EARLIER_CANDIDATES + ["the girl"]
