"""Names that a parser splits, or joins to a job title."""

import pytest
from parses import build_table


def list_mentions(*sentences):
    discourse = build_table(*sentences)
    return [discourse.docs[0].text[start:end] for start, end in discourse.spans.spans]


@pytest.mark.parametrize(
    "sentence",
    [
        "(nsubj Marks/NNP/ORG (cc &/CC/ORG) (conj Webb/NNP/ORG)) opened .",
        "(nsubj Marks (cc &) (conj Webb)) grows/VBZ .",
        "(nsubj Marks (cc &) (conj Webb)) opened .",
    ],
)
def test_ampersand_name_is_one_mention(sentence):
    assert list_mentions(sentence) == ["Marks & Webb"]


@pytest.mark.parametrize(
    ("first", "second", "entity_type"),
    [("Anna", "Robert", "PERSON"), ("France", "Spain", "GPE"), ("Terms", "Conditions", "")],
)
def test_ampersand_between_two_entities_stays_a_coordination(first, second, entity_type):
    sentence = f"(nsubj {first}/NNP/{entity_type} (cc &) (conj {second}/NNP/{entity_type})) won ."
    assert list_mentions(sentence) == [first, second, f"{first} & {second}"]


def test_et_al_is_one_plural_mention():
    sentence = "(nsubj Kowalski (npadvmod et/NNP) (npadvmod al./NNP)) agreed ."
    assert list_mentions(sentence) == ["Kowalski et al."]
    assert build_table(sentence).agreement.is_plural.tolist() == [True]


@pytest.mark.parametrize(
    "heading",
    [
        "# (compound Greta) (nmod Lind) , CFO/NNP ¶",
        "# Maintainer/NNP : (appos (compound Greta) Lind) ¶",
        "# (compound Greta) (compound Lind) - (amod Senior) Engineer/NNP ¶",
    ],
)
def test_job_title_in_heading_heads_no_mention(heading):
    assert list_mentions(heading, "(nsubj She) left .") == ["Greta Lind", "She"]


def test_heading_without_personal_name_keeps_its_parse():
    heading = "# (compound Grace) Period/NNP : (appos Customer) ¶"
    assert "Customer" in list_mentions(heading, "(nsubj It) ended .")
