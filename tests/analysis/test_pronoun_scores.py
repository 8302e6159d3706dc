from collections import Counter

import pytest
from documents import parse_markup

from spacy_arhybrid.analysis import PronounCounts, count_pronouns
from spacy_arhybrid.corpora import Document, LinkRow
from spacy_arhybrid.discourse.grammar.surface import find_head


def compute_scores(gold, system, **fields):
    return count_pronouns(parse_markup(gold, **fields), parse_markup(system)).scores()


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("the king himself", "king"),
        ("the men below", "men"),
        ("the girl -- a stranger", "girl"),
        ("the old man with the hat", "man"),
        ("that pump", "pump"),
        ("Ann Lee, a nurse", "Lee"),
        ("Ann's", "Ann"),
        ("Ann's brother", "brother"),
        ("the cats, dogs and mice of Rome", "cats, dogs and mice"),
        ("the built-in fan (optional)", "fan"),
        ("the book she wrote", "book"),
        ("?!", "?!"),
    ],
)
def test_heads_come_from_words_alone(phrase, head):
    assert phrase[slice(*find_head(phrase, (0, len(phrase))))] == head


@pytest.mark.parametrize(
    ("system", "success"),
    [
        ("The old [1 man] with a hat left. [1 He] ran.", 1),
        ("[1 The old man] with a hat left. [1 He] ran.", 1),
        ("[1 The old] man with a hat left. [1 He] ran.", 0),
        ("The old man with [1 a hat] left. [1 He] ran.", 0),
    ],
)
def test_a_right_antecedent_contains_the_gold_head(system, success):
    assert (
        compute_scores("[1 The old man with a hat] left. [1 He] ran.", system)["success"] == success
    )


@pytest.mark.parametrize(
    ("gold", "system", "success"),
    [
        ("[1 Tom's] dog left. [1 He] ran.", "[1 Tom's dog] left. [1 He] ran.", 0),
        ("[1 Al and Bo] left. [1 They] ran.", "Al and [1 Bo] left. [1 They] ran.", 0),
        ("[1 A man] of sense left. [1 He] ran.", "[1 A man of sense] left. [1 He] ran.", 1),
        ("[1 A boy sitting here] left. [1 He] ran.", "[1 A boy] sitting here left. [1 He] ran.", 1),
        ("[1 A boy] sitting here left. [1 He] ran.", "[1 A boy sitting here] left. [1 He] ran.", 1),
    ],
)
def test_a_larger_or_smaller_phrase_must_have_the_same_head(gold, system, success):
    assert compute_scores(gold, system)["success"] == success


def test_barbus_four_measures():
    gold = "[1 Al] met [2 Bo]. It rained. [1 He] ran, [1 he] hid, [2 he] sang and [2 he] left."
    system = "[1 Al] met [2 Bo]. [2 It] rained. [1 He] ran, [1 he] hid, [3 he] sang and he left."
    scores = compute_scores(gold, system)
    assert (scores["success"], scores["precision"], scores["recall"]) == (2 / 4, 2 / 3, 2 / 5)
    assert scores["f"] == pytest.approx(4 / 8)


def test_a_link_to_a_misled_pronoun_is_a_success_but_not_the_right_entity():
    scores = compute_scores(
        "[1 Al] met [2 Bo]. [2 He] ran. [2 He] hid.", "[1 Al] met Bo. [1 He] ran. [1 He] hid."
    )
    assert (scores["success"], scores["entity"], scores["entity_precision"]) == (0.5, 0, 0)


def test_partial_gold_does_not_judge_an_unmarked_pronoun():
    gold, system = "[1 Al] got a pen. [1 He] lost it.", "[1 Al] got [2 a pen]. [1 He] lost [2 it]."
    assert compute_scores(gold, system)["precision"] == 0.5
    assert compute_scores(gold, system, complete=False)["precision"] == 1


def test_pronouns_that_point_at_each_other_have_no_referent():
    gold = parse_markup("[1 Al] said [1 he] lost [1 his] key.")
    _, he, his = gold.clusters[0]
    system = Document("text", gold.text)
    system.set_annotation([], [LinkRow(he, his), LinkRow(his, he)])
    scores = count_pronouns(gold, system).scores()
    assert (scores["success"], scores["entity"]) == (0.5, 0)


def test_confidence_figures():
    confidences = Counter(
        {(0.9, True, True): 9, (0.9, False, True): 1, (0.8, True, True): 5, (0.8, False, True): 5}
    )
    scores = PronounCounts(Counter(named=20, referents=20), confidences).scores()
    assert scores["entity_at_90"] == scores["sure"] == 9 / 20
    assert scores["calibration"] == pytest.approx(0.15)
    assert "sure" not in PronounCounts(Counter(named=20, referents=21), confidences).scores()


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        ("[1 Acme Inc.] grew. [1 It] hired.", "[1 Acme Inc]. grew. [1 It] hired."),
        ("[1 Al] ran. Jo saw [1 him].", "[1 Al] ran. Jo saw [1 him.]"),
        ("[1 Al] ran. Jo saw [1 him.]", "[1 Al] ran. Jo saw [1 him]."),
        (
            "Jo saw [1 the man holding [2 a hat]]. [1 He] ran.",
            "Jo saw [1 the man holding a hat.] [1 He] ran.",
        ),
        (
            "Jo saw [1 the man holding [2 a hat]]. [1 He] ran.",
            "Jo saw the [1 man holding a hat]. [1 He] ran.",
        ),
        ("Jo read “[1 Emma]”. [1 It] was long.", "Jo read [1 “Emma”.] [1 It] was long."),
    ],
)
def test_punctuation_and_nested_mentions_do_not_make_a_link_wrong(gold, system):
    scores = compute_scores(gold, system)
    assert scores["success"] == scores["precision"] == scores["entity"] == 1


def test_the_heads_in_a_gold_file_change_no_score():
    marked = "[1 Al and Bo] left. [1 They] ran."
    gold = parse_markup(marked, heads={(0, 9): (0, 2)})
    system = parse_markup("[1 Al] and Bo left. [1 They] ran.")
    assert count_pronouns(gold, system) == count_pronouns(parse_markup(marked), system)
