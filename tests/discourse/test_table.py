import gc
import weakref

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from parses import VOCAB, build_doc, build_table, draw_docs, get_mention_texts
from spacy.tokens import Doc

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.descriptions.indicators import Indicators

WORDS, PARSE = ["Dogs", "bark"], {"heads": [1, 1], "deps": ["nsubj", "ROOT"]}


@pytest.mark.parametrize(
    ("annotation", "missing"),
    [
        ({}, r"lacks part-of-speech tags \(from a tagger\) and a dependency parse"),
        ({"tags": ["NNS", "VBP"]}, r"lacks a dependency parse \(from a parser\)\."),
        (PARSE, r"lacks part-of-speech tags \(from a tagger\)\."),
    ],
)
def test_a_missing_annotation_is_named_with_its_remedy(annotation, missing):
    with pytest.raises(ValueError, match=f"{missing}.*en_core_web_sm"):
        Discourse.from_docs([build_doc("Go/VB ."), Doc(VOCAB, WORDS, **annotation)])


def test_another_language_is_refused():
    with pytest.raises(ValueError, match=r"English only.*'de'"):
        Discourse.from_docs([spacy.blank("de")("Sie kam.")])


@pytest.mark.parametrize("docs", [[], [Doc(VOCAB)], [Doc(VOCAB, ["\n\n"])]])
def test_no_words_give_an_empty_table(docs):
    discourse = Discourse.from_docs(docs)
    assert len(discourse.tokens) == len(discourse.mentions) == len(discourse.pairs) == 0


def test_universal_parts_of_speech_stand_in_for_tags():
    doc = Doc(VOCAB, WORDS, pos=["NOUN", "VERB"], morphs=["Number=Plur", ""], **PARSE)
    discourse = Discourse.from_docs([doc])
    assert get_mention_texts(discourse, discourse.agreement.is_plural) == ["Dogs"]


def test_a_parse_deeper_than_the_recursion_limit():
    size = 3000
    doc = Doc(
        VOCAB,
        ["box", "in"] * size + ["it"],
        tags=["NN", "IN"] * size + ["PRP"],
        heads=[0, *range(2 * size)],
        deps=["ROOT"] + ["prep", "pobj"] * size,
    )
    discourse = Discourse.from_docs([doc])
    assert (discourse.mentions.last == 2 * size).all()
    assert len(discourse.pairs) < 30


def test_derive_computes_once_and_keeps_no_table_alive():
    discourse = build_table("(nsubj She) ran .")
    assert discourse.derive(Indicators) is discourse.derive(Indicators)
    gc.disable()
    try:
        reference = weakref.ref(discourse)
        del discourse
        assert reference() is None
    finally:
        gc.enable()


def test_a_name_at_the_end_of_a_doc_does_not_run_into_the_next():
    docs = [build_doc("Route/NN (compound Texas)"), build_doc("Go/VB .")]
    assert get_mention_texts(Discourse.from_docs(docs)) == ["Route Texas"]


def get_doc_columns(discourse, doc):
    """The columns of one Doc that hold no row numbers."""
    mentions, pairs, indicators = discourse.mentions, discourse.pairs, discourse.derive(Indicators)
    by_mention = {
        name: getattr(source, name)
        for source, names in [
            (discourse, "frames"),
            (mentions, "start end kind function is_embedded is_adjunct is_existential"),
            (discourse.agreement, "pronouns possible gender animacy"),
            (indicators, "is_indefinite is_given follows_indicating_verb repeats is_in_heading"),
            (indicators, "is_term is_frequent in_main_subject"),
        ]
        for name in names.split()
    }
    by_pair = {
        "candidate": mentions.start[pairs.candidate],
        "sentences": pairs.sentences,
        "is_disjoint": pairs.is_disjoint,
        "is_collocated": indicators.is_collocated,
        "is_immediate_reference": indicators.is_immediate_reference,
        "is_sequential": indicators.is_sequential,
        "same segment": indicators.segment[pairs.pronoun] == indicators.segment[pairs.candidate],
    }
    in_doc = mentions.doc == doc
    return (
        {name: column[in_doc].tolist() for name, column in by_mention.items()},
        {name: column[in_doc[pairs.pronoun]].tolist() for name, column in by_pair.items()},
    )


@settings(max_examples=200)
@given(st.lists(draw_docs(), min_size=2, max_size=3))
def test_a_doc_gives_the_same_table_in_any_batch(docs):
    together = Discourse.from_docs(docs)
    for number, doc in enumerate(docs):
        assert get_doc_columns(together, number) == get_doc_columns(Discourse.from_docs([doc]), 0)
    mentions = together.mentions
    assert ((mentions.first <= mentions.head) & (mentions.head <= mentions.last)).all()
