import numpy as np
import pytest
from parses import build_table, find_mention, get_last_link

from spacy_arhybrid.resolvers.classic.mitkov import Mitkov, compute_indicator_scores

IT_BROKE = "(nsubj It) broke ."
PUMP = "(nsubj The pump) stopped ."
RESTED = "(nsubj Peter) rested ."


def get_score(indicator, candidate, *sentences):
    """What an indicator gives a candidate of the last pronoun."""
    discourse = build_table(*sentences)
    pairs = discourse.pairs
    is_pair = pairs.candidate == find_mention(discourse, candidate)
    (row,) = np.flatnonzero(is_pair & (pairs.pronoun == discourse.pronouns[-1]))
    return compute_indicator_scores(discourse, np.array([row]))[indicator][0]


@pytest.mark.parametrize(
    ("expected", "sentences"),
    [
        (2, ["(nsubj The pump) stopped (advcl (mark when) (nsubj it) broke) ."]),
        (1, [PUMP, IT_BROKE]),
        (0, [PUMP, RESTED, IT_BROKE]),
    ],
)
def test_distance(expected, sentences):
    assert get_score("distance", "The pump", *sentences) == expected


def test_the_window_is_two_sentences():
    assert get_last_link(Mitkov(), PUMP, RESTED, IT_BROKE)[0] == "The pump"
    assert get_last_link(Mitkov(), PUMP, RESTED, RESTED, IT_BROKE) == (None, None)


def test_no_candidate_follows_the_pronoun():
    sentence = "(advcl (mark When) (nsubj it) broke) , (nsubj the pump) stopped ."
    assert get_last_link(Mitkov(), sentence) == (None, None)


FEEDS = (
    "(nsubj The pump) gave (dative the tank) (dobj a jolt) (prep near (pobj the valve)) .",
    IT_BROKE,
)


@pytest.mark.parametrize(
    ("indicator", "expected"),
    [
        ("obliqueness", [2, 0, 1, 0]),
        ("indefinite", [0, 0, -1, 0]),
        ("givenness", [1, 0, 0, 0]),
        ("prepositional", [0, 0, 0, -1]),
        ("parallelism", [1, 0, 0, 0]),
    ],
)
def test_indicators_of_place_and_form(indicator, expected):
    phrases = ["The pump", "the tank", "a jolt", "the valve"]
    assert [get_score(indicator, phrase, *FEEDS) for phrase in phrases] == expected


def test_a_phrase_without_a_function_loses_a_point():
    assert get_score("obliqueness", "The pump", "The pump/NN .", IT_BROKE) == -1


def test_givenness_needs_an_earlier_sentence():
    sentence = "(nsubj The pump) stopped (advcl (mark when) (nsubj it) broke) ."
    assert get_score("givenness", "The pump", sentence) == 0


def test_indicating_verb():
    text = "(nsubj The manual) describes/VBZ (dobj the pump) .", IT_BROKE
    assert get_score("indicating verb", "the pump", *text) == 1
    assert get_score("indicating verb", "The manual", *text) == 0


@pytest.mark.parametrize(("times", "expected"), [(1, 0), (2, 1), (3, 2), (4, 2)])
def test_reiteration(times, expected):
    assert get_score("reiteration", "The pump", *[PUMP] * times, IT_BROKE) == expected


@pytest.mark.parametrize("indicator", ["term", "frequent"])
def test_a_repeated_noun_is_a_term_and_a_frequent_candidate(indicator):
    assert get_score(indicator, "The pump", PUMP, *FEEDS) == 1
    assert get_score(indicator, "the tank", PUMP, *FEEDS) == 0


def test_heading():
    text = "Valves/NNS ¶", *FEEDS
    assert get_score("heading", "the valve", *text) == 1
    assert get_score("heading", "The pump", *text) == 0


def test_collocation():
    text = (
        "Press/VB (dobj the key) .",
        "Turn/VB (dobj the knob) .",
        "Press/VB (dobj it) (advmod again) .",
    )
    assert get_score("collocation", "the key", *text) == 2
    assert get_last_link(Mitkov(), *text)[0] == "the key"


def test_immediate_reference():
    text = "Put/VB (dobj the paper) (prep in (pobj the tray)) (cc and) (conj align/VB (dobj it)) ."
    assert get_score("immediate reference", "the paper", text) == 2
    assert get_score("immediate reference", "the tray", text) == 0


def test_sequential_instructions():
    text = (
        "(advcl (aux To) start/VB (dobj the printer)) , press/VB (dobj the button) .",
        "(advcl (aux To) stop/VB (dobj it)) , wait/VB .",
    )
    assert get_score("sequential instructions", "the printer", *text) == 2
    assert get_last_link(Mitkov(), *text)[0] == "the printer"


def test_a_pronoun_is_a_candidate_with_a_bonus():
    text = PUMP, "(nsubj It) leaked .", "(nsubj Peter) fixed (dobj it) ."
    assert get_score("pronoun", "It", *text) == 1
    assert get_last_link(Mitkov(), *text)[0] == "It"


def test_the_explanation_adds_up():
    assert get_last_link(Mitkov(), *FEEDS) == (
        "The pump",
        "score 5: distance +1, obliqueness +2, givenness +1, parallelism +1",
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("immediate reference", "collocation", "The pump"),
        ("collocation", "indicating verb", "The pump"),
        ("indicating verb", "term", "The pump"),
        ("term", "heading", "the tank"),
    ],
)
def test_ties(monkeypatch, first, second, expected):
    def compute_tied_scores(discourse, rows):
        names = "immediate reference", "collocation", "indicating verb"
        scores = dict.fromkeys(names, np.zeros(2, dtype=int))
        return scores | {first: np.array([2, 0]), second: np.array([0, 2])}

    monkeypatch.setattr(
        "spacy_arhybrid.resolvers.classic.mitkov.compute_indicator_scores", compute_tied_scores
    )
    text = "(nsubj The pump) hit (dobj the tank) .", IT_BROKE
    assert get_last_link(Mitkov(), *text)[0] == expected
