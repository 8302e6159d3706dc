"""Deep nesting and unclosed markup are read, and no text expands to more than its length."""

import pytest
import spacy

from spacy_arhybrid.discourse.dialogue import read_dialogue
from spacy_arhybrid.structure.markdown import find_markdown_markup
from spacy_arhybrid.structure.turns.messages import MAX_RECIPIENTS

SENTENCE = "Anna parked her van."
DEPTH = 3000


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<div>", ""),
        ("<b>", "</b>"),
        ("[", ""),
        ("[", "](a)"),
        ("> ", ""),
        ("- ", ""),
        ("**", "**"),
    ],
)
def test_prose_is_found_at_any_depth(get_prose, opening, closing):
    text = opening * DEPTH + SENTENCE + closing * DEPTH
    assert SENTENCE in (get_prose(text) or text)


def test_nested_code_is_one_placeholder(get_prose):
    assert get_prose("<code>" * DEPTH + "it" + "</code>" * DEPTH, "html") == "X"


@pytest.mark.parametrize("prefix", ["", "> "])
@pytest.mark.parametrize(
    ("row", "is_table"), [("x|" * 100, True), ("x", False)], ids=["full", "short"]
)
def test_a_table_has_no_more_cells_than_the_text_has_characters(prefix, row, is_table):
    lines = ["a|" * 100, "-|" * 100, *[row] * 100]
    text = "\n".join(prefix + line for line in lines)
    assert bool(find_markdown_markup(text, is_declared=True)) == is_table


def test_a_message_has_a_bounded_number_of_recipients():
    addresses = ", ".join(f"user{index}@example.org" for index in range(2 * MAX_RECIPIENTS))
    doc = spacy.blank("en")(f"From: anna@example.org\nTo: {addresses}\n\nI left.")
    [turn] = read_dialogue(doc).turns
    assert len(turn.recipients) == MAX_RECIPIENTS
