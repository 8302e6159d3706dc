"""Shapes that would overflow the stack or fill the memory of a recursive or quadratic method."""

import pytest
from pipelines import assert_consistent, build_pipeline
from spacy.tokens import Doc

ANNA = ("Anna", "NNP", "nsubj")


def build_doc(vocab, rows):
    """A Doc from rows of word, tag, label and head."""
    words, tags, deps, heads = map(list, zip(*rows, strict=True))
    return Doc(vocab, words=words, tags=tags, deps=deps, heads=heads)


def generate_one_sentence(size):
    for index in range(0, size, 5):
        yield (*ANNA, index + 1)
        yield "lost", "VBD", "conj" if index else "ROOT", max(index - 4, 1)
        yield "her", "PRP$", "poss", index + 3
        yield "key", "NN", "dobj", index + 1
        yield "and", "CC", "cc", index + 1


def generate_pronoun_run(size):
    yield (*ANNA, 1)
    yield "saw", "VBD", "ROOT", 1
    for index in range(size):
        yield ("her", "him", "it", "them")[index % 4], "PRP", "dobj", 1


def generate_name_list(size):
    yield "Nurses", "NNS", "nsubj", 1
    yield "met", "VBD", "ROOT", 1
    for index in range(2, 2 * size + 2, 2):
        yield f"Name{index}", "NNP", "conj" if index > 2 else "dobj", max(index - 2, 1)
        yield ("and", "CC", "cc", index) if index == 2 * size - 2 else (",", ",", "punct", index)
    yield "in", "IN", "prep", 1
    yield "their", "PRP$", "poss", 2 * size + 4
    yield "town", "NN", "pobj", 2 * size + 2


def generate_one_entity(size):
    for index in range(0, 3 * size, 3):
        yield (*(("She", "PRP", "nsubj") if index % 30 else ANNA), index + 1)
        yield "slept", "VBD", "ROOT", index + 1
        yield ".", ".", "punct", index + 1


def generate_deep_parse(size):
    yield (*ANNA, 1)
    yield "saw", "VBD", "ROOT", 1
    for index in range(2, 3 * (size // 2) + 2, 3):
        yield "her", "PRP$", "poss", index + 1
        yield "friend", "NN", "pobj" if index > 2 else "dobj", index - 1
        yield "of", "IN", "prep", index + 1


SHAPES = {
    generate_one_sentence: 20_000,
    generate_pronoun_run: 10_000,
    generate_name_list: 5_000,
    generate_one_entity: 10_000,
    generate_deep_parse: 2_000,
}


@pytest.fixture(scope="module")
def nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector")


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.__name__)
def test_a_hard_shape_is_resolved(nlp, shape):
    doc = build_doc(nlp.vocab, shape(SHAPES[shape]))
    nlp(doc)
    assert doc._.chains
    assert doc._.resolved_text
    assert_consistent(doc)
