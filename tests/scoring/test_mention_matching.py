from dataclasses import replace

import pytest
from documents import parse_markup

from spacy_arhybrid import corpora
from spacy_arhybrid.scoring import assignment, count, match_mentions, needs_trees

GOLD = "[1 The old man with [2 a hat]] saw [1 himself]."


@pytest.fixture
def match_texts(base_nlp):
    def get_matched_texts(system, matching, gold=GOLD):
        [parsed] = corpora.with_syntax([parse_markup(gold)], base_nlp)
        matched = match_mentions(parsed, parse_markup(system), matching)
        return {
            parsed.get_text(response): parsed.get_text(key) for response, key in matched.items()
        }

    return get_matched_texts


@pytest.mark.parametrize(
    ("system", "matchings"),
    [
        ("[1 The old man with a hat] saw himself.", {"exact", "head", "partial"}),
        ("The old [1 man] with a hat saw himself.", {"head", "partial"}),
        ("The old [1 man with a hat saw] himself.", set()),
        ("The [1 old] man with a hat saw himself.", set()),
    ],
)
def test_what_each_matching_accepts(match_texts, system, matchings):
    assert {name for name in ("exact", "head", "partial") if match_texts(system, name)} == matchings


def test_a_wider_mention_matches_by_head_alone(match_texts):
    gold, system = "The old [1 man] left.", "[1 The old man] left."
    assert match_texts(system, "head", gold) == {"The old man": "man"}
    assert match_texts(system, "partial", gold) == {}


@pytest.mark.parametrize("matching", ["head", "partial"])
def test_a_gold_mention_matches_the_largest_overlap(match_texts, matching):
    fuller = "[1 The [2 old [3 man]]] with a hat saw himself."
    assert list(match_texts(fuller, matching)) == ["The old man"]


def test_ties_go_to_the_earlier_mention():
    gold = parse_markup("[1 a b c]", heads={(0, 5): (2, 3)})
    system = corpora.Document(gold.id, gold.text, [[(0, 3)], [(2, 5)]])
    assert match_mentions(gold, system, "partial") == {(0, 3): (0, 5)}


def test_heads_that_the_files_give_need_no_trees():
    gold = parse_markup("[1 a b] c", heads={(0, 3): (2, 3)})
    assert match_mentions(gold, parse_markup("a [1 b c]", heads={(2, 5): (2, 3)}), "head") == {
        (2, 5): (0, 3)
    }
    assert not needs_trees(gold, parse_markup("a [1 b c]"), "partial")
    with pytest.raises(ValueError, match="lacks the heads that head matching needs"):
        match_mentions(gold, parse_markup("a [1 b c]"), "head")


def test_a_discontinuous_mention_is_not_its_enclosing_span():
    whole = parse_markup("[1 a b c]")
    parted = replace(whole, pieces={(0, 5): ((0, 1), (4, 5))})
    assert count(parted, parted).scores()["mentions"]["f"] == 1
    assert count(parted, whole).scores()["mentions"]["f"] == 0


def test_singletons_are_dropped_from_both_sides():
    gold, system = (
        parse_markup(GOLD),
        parse_markup("[1 The [3 old] man with a hat] saw [1 himself]."),
    )
    assert count(gold, system).tallies["mentions"] == (2, 3, 2, 3)
    assert count(gold, system, singletons=False).tallies["mentions"] == (2, 2, 2, 2)


def test_equal_spans_with_different_stated_heads_do_not_match_by_head():
    gold = parse_markup("[1 a b] c", heads={(0, 3): (2, 3)})
    system = parse_markup("[1 a b] c", heads={(0, 3): (0, 1)})
    assert match_mentions(gold, system, "head") == {}
    assert match_mentions(gold, system, "partial") == {(0, 3): (0, 3)}


def test_an_equal_span_without_a_stated_head_takes_the_gold_head(base_nlp):
    gold = parse_markup("[1 The old man] left.", heads={(0, 11): (0, 3)})
    [gold] = corpora.with_syntax([gold], base_nlp)
    assert match_mentions(gold, parse_markup("[1 The old man] left."), "head") == {(0, 11): (0, 11)}


@pytest.mark.parametrize(("max_cells", "expected"), [(100, [(1, 1)]), (1, [(1, 0)])])
def test_ties_follow_the_corefud_scorer_up_to_a_matrix_size(monkeypatch, max_cells, expected):
    # In that scorer, the key mention without candidates takes the first column.
    monkeypatch.setattr(assignment, "_MAX_ORDERED_CELLS", max_cells)
    assert assignment.solve_assignment_in_order({(1, 0): 0.5, (1, 1): 0.5}, 2, 3) == expected
