"""Phrases that a modifier tells apart stay in different chains."""

import pytest
from parses import build_doc
from pipelines import build_pipeline

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.identity.contrasts import are_contrasting, encode_contrasts


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("red", "green", True),
        ("upper", "lower", True),
        ("red", "red", False),
        ("red", "upper", False),
        ("old", "new", False),
    ],
)
def test_only_different_words_of_one_group_contrast(first, second, expected):
    doc = build_doc(f"(nsubj the (amod {first}) door) hit (dobj the (amod {second}) door) .")
    assert are_contrasting(*encode_contrasts(Discourse.from_docs([doc])).tolist()) == expected


@pytest.mark.parametrize("preset", ["fast", "balanced"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("One gate was painted blue and another gate was painted white.", {"One", "another"}),
        (
            "We saw a gate. The blue gate was shut, but the white gate stood open.",
            {"blue", "white"},
        ),
        ("The first train was late. The second train was full.", {"first", "second"}),
    ],
)
def test_no_chain_holds_both(base_nlp, parse, preset, text, words):
    doc = build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset)(parse(text))
    for chain in doc._.chains:
        assert not words <= {token.text for mention in chain for token in mention}
