import pytest
from parses import build_table, get_candidates, get_last_link

from spacy_arhybrid.resolvers import CandidateFilter
from spacy_arhybrid.resolvers.classic.kennedy_boguraev import KennedyBoguraev

SHE_LEFT = "(nsubj She) left ."
RAN = "(nsubj Mary) ran ."
STOPPED = "(nsubj The pump) stopped ."


def resolve_last_pronoun(*sentences):
    return get_last_link(KennedyBoguraev(), *sentences)


@pytest.mark.parametrize(
    ("sentence", "earned"),
    [
        (RAN, 100 + 50 + 80 + 80 + 50),
        ("(expl There) was (attr a woman) .", 100 + 50 + 70 + 80 + 50),
        ("(nsubj (poss Mary 's) car) stopped .", 100 + 50 + 65 + 50),
        ("(nsubj Peter) saw (dobj Mary) .", 100 + 50 + 50 + 80 + 50),
        ("(nsubj Peter) gave (dative Mary) (dobj a key) .", 100 + 50 + 40 + 80 + 50),
        ("(nsubj Peter) ran (prep with (pobj Mary)) .", 100 + 50 + 30 + 80),
        ("(nsubj A photo (prep of (pobj Mary))) fell .", 100 + 50 + 30 + 50),
        ("(nsubj Peter) ran (advcl (mark when) (nsubj Mary) called) .", 100 + 50 + 80 + 80),
    ],
)
def test_each_factor_counts_and_is_halved_a_sentence_later(sentence, earned):
    assert resolve_last_pronoun(sentence, SHE_LEFT)[1] == f"salience {round(earned / 2)}"


def test_salience_halves_with_each_sentence_until_it_is_forgotten():
    assert resolve_last_pronoun(RAN, STOPPED, SHE_LEFT) == ("Mary", "salience 90")
    assert resolve_last_pronoun(RAN, *[STOPPED] * 7, SHE_LEFT)[0] == "Mary"
    assert resolve_last_pronoun(RAN, *[STOPPED] * 8, SHE_LEFT) == (None, None)


def test_a_new_topic_segment_takes_away_the_context_factor():
    assert resolve_last_pronoun(RAN + " ¶", SHE_LEFT)[1] == f"salience {(360 - 50) // 2}"


def test_a_class_sums_its_members():
    assert resolve_last_pronoun(RAN, SHE_LEFT, "(nsubj she) fell .") == (
        "She",
        f"salience {(180 + 360) // 2}",
    )


def test_a_class_can_outweigh_a_newer_mention():
    later = "(nsubj Peter) waved (prep at (pobj Susan)) .", "(nsubj Peter) saw (dobj her) ."
    assert resolve_last_pronoun(RAN, *later)[0] == "Susan"
    assert resolve_last_pronoun(RAN, SHE_LEFT, *later)[0] == "She"


def test_a_tie_goes_to_the_nearest():
    text = "(nsubj Mary) ran (cc and) (conj (nsubj Susan) walked) .", SHE_LEFT
    assert resolve_last_pronoun(*text)[0] == "Susan"


def test_cataphora_is_possible_at_a_cost():
    sentence = "(advcl (mark When) (nsubj she) left) , (nsubj Susan) waved ."
    assert resolve_last_pronoun(sentence) == ("Susan", "salience 360, cataphora -350")
    assert resolve_last_pronoun(RAN, sentence)[0] == "Mary"


def test_locality_gives_back_what_subordination_cost():
    adverbial = "(nsubj Peter) ran (advcl (mark when) (nsubj Mary) lost (dobj (poss her) key)) ."
    assert resolve_last_pronoun(adverbial) == ("Mary", "salience 310, locality +50")
    relative = (
        "(nsubj Susan) saw (dobj the box (relcl (advmod where) (nsubj Mary) kept "
        "(dobj (poss her) key))) ."
    )
    assert resolve_last_pronoun(relative) == ("Mary", "salience 280, locality +80")


def test_parallelism_rewards_a_pair_of_functions_that_was_resolved_before():
    lost = "(nsubj Mary) lost (dobj (poss her) key) ."
    assert resolve_last_pronoun(lost)[1] == "salience 360"
    first_sentence = "(nsubj Peter) found (dobj (poss his) hat) ."
    assert resolve_last_pronoun(first_sentence, lost)[1] == "salience 360, parallelism +35"


def test_a_reflexive_object_takes_its_subject():
    sentence = "(nsubj Mary) said (ccomp (nsubj Susan) gave (dative Anna) (dobj herself)) ."
    assert resolve_last_pronoun(sentence)[0] == "Susan"


def test_an_oblique_reflexive_may_take_the_object():
    sentence = "(nsubj {}) told (dobj Mary) (prep about (pobj herself)) ."
    assert resolve_last_pronoun(sentence.format("Peter"))[0] == "Mary"
    assert resolve_last_pronoun(sentence.format("Susan"))[0] == "Susan"


def test_the_whole_class_of_a_coargument_is_disjoint():
    text = "(nsubj Mary) met (dobj Susan) .", "(nsubj She) thanked (dobj her) ."
    assert resolve_last_pronoun(*text)[0] == "Susan"
    discourse = build_table(*text)
    is_bound = KennedyBoguraev().filter_candidates(discourse) == CandidateFilter.BOUND
    assert get_candidates(discourse, is_bound) == ["Mary", "She"]
