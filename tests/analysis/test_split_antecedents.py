import pytest
from documents import parse_markup

from spacy_arhybrid.analysis import analyze, count_pronouns
from spacy_arhybrid.corpora import Document, LinkRow

GOLD = "[1 Hanna] met [2 Felix] at [3 the shops]. [4 They] left, and [4 their] bus came."


def find_offsets(text, words):
    return text.index(words), text.index(words) + len(words)


def build_gold(marked=GOLD, parts=("Hanna", "Felix")):
    gold = parse_markup(marked)
    splits = {find_offsets(gold.text, "They"): [find_offsets(gold.text, p) for p in parts]}
    gold.set_annotation(gold.clusters, split_antecedents=splits)
    return gold


def build_system(gold, *parts):
    """Link "They" to `parts`, and "their" to "They"."""
    they, their = (find_offsets(gold.text, words) for words in ("They", "their"))
    links = [LinkRow(they, find_offsets(gold.text, part)) for part in parts]
    system = Document(gold.id, gold.text)
    system.set_annotation([[they, their]], [*links, LinkRow(their, they)])
    return system


@pytest.mark.parametrize(
    ("parts", "success", "entity"),
    [
        (["Hanna", "Felix"], 1, 1),
        (["Felix"], 0.5, 0),
        (["Hanna", "the shops"], 0.5, 0),
        (["Hanna", "Felix", "the shops"], 0.5, 0),
        ([], 0.5, 0),
    ],
)
def test_a_split_antecedent_is_right_only_with_all_its_parts(parts, success, entity):
    gold = build_gold()
    scores = count_pronouns(gold, build_system(gold, *parts)).scores()
    assert (scores["anaphors"], scores["success"], scores["entity"]) == (2, success, entity)


def test_gold_with_a_split_antecedent_has_no_errors_against_itself():
    result = analyze([build_gold()], {"copy": [build_gold()]})
    assert result.errors == []
    assert result.score("copy", "entity").value == 1


@pytest.mark.parametrize(
    "marked",
    [
        "[1 [2 Hanna] and [3 Felix]] came. [2 Hanna B] saw [3 Felix C]. [1 They] got [1 their] X.",
        "[1 Hanna B and Felix C] came. [1 They] got [1 their] bus.",
    ],
)
def test_the_conjuncts_of_a_gold_coordination_are_a_right_split(marked):
    gold = parse_markup(marked)
    assert count_pronouns(gold, build_system(gold, "Hanna B", "Felix C")).scores()["entity"] == 1


def test_two_of_three_conjuncts_are_a_wrong_split():
    gold = parse_markup("[1 Al, Bo and Cy] came. [1 They] got [1 their] bus.")
    assert count_pronouns(gold, build_system(gold, "Al", "Cy")).scores()["entity"] == 0
    assert count_pronouns(gold, build_system(gold, "Al", "Bo", "Cy")).scores()["entity"] == 1


def test_gold_without_splits_judges_one_only_against_an_earlier_mention():
    gold = parse_markup(GOLD)
    assert count_pronouns(gold, build_system(gold, "Hanna", "Felix")).scores()["precision"] == 1
    gold = parse_markup(GOLD.replace("[4", "[3"))
    assert count_pronouns(gold, build_system(gold, "Hanna", "Felix")).scores()["precision"] == 0.5


def test_an_error_lists_the_parts_on_both_sides():
    gold = build_gold()
    (error,) = analyze([gold], {"system": [build_system(gold, "Hanna", "the shops")]}).errors
    assert (error.kind, error.misled) == ("wrong", 1)
    assert [part.text for part in error.antecedent_parts] == ["Hanna", "the shops"]
    assert [part["text"] for part in error.to_record()["expected_parts"]] == ["Hanna", "Felix"]
