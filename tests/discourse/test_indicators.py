import pytest
from parses import build_table, get_candidates, get_mention_texts

from spacy_arhybrid.discourse.descriptions.indicators import Indicators

PUMP = "(nsubj The pump) stopped ."


def get_marked_mentions(indicator, *sentences):
    """The mentions that an indicator marks."""
    discourse = build_table(*sentences)
    return get_mention_texts(discourse, getattr(discourse.derive(Indicators), indicator))


def get_column(indicator, *sentences):
    return getattr(build_table(*sentences).derive(Indicators), indicator).tolist()


def get_marked_candidates(indicator, *sentences):
    discourse = build_table(*sentences)
    return get_candidates(discourse, getattr(discourse.derive(Indicators), indicator))


def test_articles_demonstratives_possessors_and_names_are_definite():
    assert get_marked_mentions(
        "is_indefinite",
        "(nsubj Mary) put (dobj a key) (prep in (pobj (poss her) box)) .",
        "(nsubj (det This) pump) needs/VBZ (dobj oil) .",
    ) == ["a key", "oil"]


def test_definiteness_is_off_in_a_paragraph_without_articles():
    assert get_marked_mentions("is_indefinite", PUMP + " ¶", "Add/VB (dobj oil) .") == []


def test_the_first_whole_phrase_of_a_statement_is_given():
    sentences = "(nsubj (poss Her) pump) hit (dobj a wall) .", "Open/VB (dobj the box) ."
    assert get_marked_mentions("is_given", *sentences) == ["Her pump"]


def test_an_indicating_verb_marks_the_next_phrase_of_its_own_sentence():
    discussed = "(nsubj We) discussed (dobj (poss its) lid) (prep in (pobj town)) ."
    assert get_marked_mentions("follows_indicating_verb", discussed) == ["its lid"]
    assert get_marked_mentions("follows_indicating_verb", "(nsubj We) checked .", PUMP) == []
    assert (
        get_marked_mentions("follows_indicating_verb", "(nsubj The report) hit (dobj town) .") == []
    )


def test_repeats_share_a_lemma_or_a_name_within_a_paragraph():
    assert get_column(
        "repeats",
        "(nsubj (compound Ada) Byron) sold (dobj pumps/NNS) .",
        "(nsubj Ada) kept (dobj a (amod small) pump) . ¶",
        PUMP,
    ) == [1, 1, 1, 1, 0]


def test_pronouns_are_no_repeats():
    assert get_column("repeats", "(nsubj It) hit (dobj it) .") == [0, 0]


def test_a_heading_holds_until_the_next():
    assert get_marked_mentions(
        "is_in_heading",
        "(compound Pump) care/NN ¶",
        PUMP + " ¶",
        "Valves/NNS ¶",
        "(nsubj A pump) hit (dobj the valve) .",
    ) == ["The pump", "the valve"]


def test_terms_are_the_ten_most_repeated_nouns():
    twice = [f"(nsubj part{number}) hit (dobj part{number}) ." for number in range(11)]
    terms = get_marked_mentions("is_term", *twice, PUMP, PUMP, PUMP, "(nsubj A wall) fell .")
    assert set(terms) == {"The pump", *(f"part{number}" for number in range(9))}


def test_frequent_candidates_are_those_that_compete_for_pronouns():
    sentences = ["(nsubj The keys/NNS) hit (dobj the pump) .", "(nsubj It) broke ."] * 2
    assert set(get_marked_mentions("is_frequent", *sentences)) == {"the pump"}


@pytest.mark.parametrize(
    ("following", "segments"),
    [
        (["(nsubj A pump) fell ."], 1),
        (["(nsubj A wall) fell ."], 2),
        (["Pumps/NNS ¶", "(nsubj A pump) fell ."], 2),
    ],
)
def test_topic_segments(following, segments):
    assert len(set(get_column("segment", PUMP + " ¶", *following))) == segments


def test_an_utterance_is_a_finite_clause():
    sentence = (
        "(nsubj Mary) wanted (xcomp (aux to) sell/VB (dobj oil)) "
        "(advcl (mark when) (nsubj Peter) (aux had) bought/VBN (dobj a pump)) ."
    )
    assert get_column("utterance", sentence) == [1, 1, 2, 2]


def test_collocation_needs_the_same_verb_and_side():
    assert get_marked_candidates(
        "is_collocated",
        "(nsubj The lever) pressed (dobj a key) .",
        "(nsubj The key) hit (dobj the wall) .",
        "Press/VB (dobj it) .",
    ) == ["a key", "The key"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("(cc and) (conj clean/VB (dobj it))", ["the box"]),
        ("(prep before (pcomp cleaning/VBG (dobj it)))", ["the box"]),
        ("(advcl (mark after) (nsubj you) clean/VBP (dobj it))", ["the box"]),
        ("(advcl (mark if) (nsubj you) clean/VBP (dobj it))", []),
        ("(cc and) (conj (nsubj Mary) cleans/VBZ (dobj it))", []),
        ("(cc and) (conj (nsubj it) falls/VBZ)", []),
    ],
)
def test_immediate_reference(second, expected):
    sentence = f"Open/VB (dobj the box) (prep with (pobj a key)) {second} ."
    assert get_marked_candidates("is_immediate_reference", sentence) == expected


def test_sequential_instructions_need_both_purposes():
    first = "(advcl (aux To) start/VB (dobj the pump)) , press/VB (dobj the key) ."
    second = "(advcl (aux To) stop/VB (dobj it)) , wait/VB ."
    assert get_marked_candidates("is_sequential", first, second) == ["the pump"]
    assert get_marked_candidates("is_sequential", first, "Stop/VB (dobj it) .") == []
