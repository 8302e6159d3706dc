"""The argument types that the analysis accepts, and its messages for the others."""

from pathlib import Path

import pytest
import spacy
from documents import parse_markup

from spacy_arhybrid.analysis import Rate, analyze

GOLD = [parse_markup("[1 Ann] lost [1 her] key.", "a")]
DOC = spacy.blank("en")(GOLD[0].text)


def test_analyze_accepts_iterators():
    result = analyze(iter(GOLD), {"copy": iter(GOLD)}, iter([DOC]))
    assert result.score("copy", "muc").value == 1


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["gold.conllu"], "`gold` must be an iterable of Document objects .* is a str"),
        ([GOLD[0]], "`gold` .* is a Document"),
        ([GOLD, GOLD], "`systems` must map names to documents"),
        ([GOLD, {"a": Path("a.jsonl")}], r"`systems\['a'\]` .* corpora.read"),
        ([GOLD, {"a": [(GOLD[0], GOLD[0])]}], "holds a tuple"),
        ([GOLD, {"a": [DOC]}], "corpora.from_doc, and holds a Doc"),
        ([GOLD, None, DOC], "`docs` .* is a Doc"),
    ],
)
def test_analyze_names_an_argument_of_the_wrong_type(arguments, expected):
    with pytest.raises(TypeError, match=expected):
        analyze(*arguments)


def test_filter_rejects_a_positional_value_even_without_errors():
    with pytest.raises(TypeError, match="must be a function"):
        analyze(GOLD, {"copy": GOLD}).errors.filter("wrong")


def test_a_difference_that_rounds_to_zero_has_no_sign():
    assert str(Rate(-0.0001, None, (-0.0002, 0.01))) == "0.0 [0.0, 1.0]"
