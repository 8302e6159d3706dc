"""Edits and their offsets, and what holds for any text and any links."""

import random
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_arhybrid.pronouns import PERSONAL_FORMS, THIRD_PERSON_FORMS
from spacy_arhybrid.rewriting import Choice, Edit, replace_anaphors


@pytest.fixture
def rewriting(parse, parse_marks):
    text, choices = parse_marks("[The old baker] is ill. {He}'s sold {his} van.")
    return replace_anaphors(parse(text), choices)


def test_edits_have_offsets_in_both_texts(rewriting):
    assert rewriting.text == "The old baker is ill. The old baker has sold the old baker's van."
    assert rewriting.edits == [
        Edit(22, 24, 22, 35, "He", "The old baker", (0, 13)),
        Edit(24, 26, 35, 39, "'s", " has", None),
        Edit(32, 35, 45, 60, "his", "the old baker's", (0, 13)),
    ]


@pytest.mark.parametrize(
    ("resolved", "original"),
    [((4, 7), (4, 7)), ((30, 35), (22, 24)), ((40, 44), (27, 31)), ((49, 64), (32, 39))],
)
def test_a_stretch_maps_back_to_whole_words(rewriting, resolved, original):
    assert rewriting.edits.to_original(*resolved) == original


def test_a_stretch_maps_forward(rewriting):
    assert rewriting.text[slice(*rewriting.edits.to_resolved(32, 39))] == "the old baker's van"


def test_offsets_out_of_order_are_refused(rewriting):
    with pytest.raises(ValueError, match="start <= end"):
        rewriting.edits.to_original(5, 2)


@pytest.mark.parametrize(
    "marked",
    [
        "[Nina Berg] lost [2:{her} old badge]. {2:It} was in {her} coat.",
        "We bought [a red kettle]. {It}'s leaking, and {its} lid is cracked.",
        "[Omar]'s van is old, but {he} likes it.",
        "[The University of Leeds] grew. {It} hired {its} own staff.",
        "[Every child] has {their} own peg.",
    ],
)
def test_merged_tokens_give_the_same_text(parse, parse_marks, marked):
    text, choices = parse_marks(marked)
    merged = merge_noun_chunks(merge_entities(parse(text)))
    assert len(merged) < len(parse(text))
    assert replace_anaphors(merged, choices) == replace_anaphors(parse(text), choices)


def test_a_doc_read_into_a_bare_vocab(parse, parse_marks):
    text, choices = parse_marks("[A pilot] lost {her} badge.")
    (doc,) = DocBin(docs=[parse(text)]).get_docs(Vocab())
    assert replace_anaphors(doc, choices).text == "A pilot lost the pilot's badge."


def test_universal_dependencies_without_penn_tags(base_nlp, parse_marks):
    text, choices = parse_marks(
        "[A nurse from York] rang . {They} are tired and want {their} tea ."
    )
    doc = Doc(
        base_nlp.vocab,
        text.split(),
        pos="DET NOUN ADP PROPN VERB PUNCT PRON AUX ADJ CCONJ VERB PRON NOUN PUNCT".split(),
        morphs=[
            {"rang": "Tense=Past", "are": "Tense=Pres", "want": "Tense=Pres"}.get(word, "")
            for word in text.split()
        ],
        heads=[1, 4, 3, 1, 4, 4, 8, 8, 8, 10, 8, 12, 10, 8],
        deps="det nsubj case nmod ROOT punct nsubj cop ROOT cc conj nmod:poss obj punct".split(),
    )
    rewrite_marked_text = replace_anaphors(doc, choices).text
    assert rewrite_marked_text.endswith("The nurse is tired and wants the nurse's tea . ")


def test_nested_possessors_stay_short(base_nlp):
    words = ["Omar", *["his", "son"] * 2000]
    doc = Doc(
        base_nlp.vocab,
        words,
        tags=["NNP", *["PRP$", "NN"] * 2000],
        heads=[0, *(head for i in range(2, len(words), 2) for head in (i, i - 2))],
        deps=["ROOT", *["poss", "dep"] * 2000],
    )
    phrases = [(0, 4), *((his.idx, his.idx + 7) for his in doc if his.text == "his")]
    choices = [Choice((s, s + 3), last) for last, (s, _) in pairwise(phrases)]
    edits = replace_anaphors(doc, choices).edits
    assert [edit.new for edit in edits[:2]] == ["Omar's", "Omar's son's"]
    assert max(len(edit.new) for edit in edits) < 40


PIECES = """he she it they They HER her his its their them my the The a A each some of and or not
own Omar Robin dog dogs lot 3 are work 's ’s 'd 're ' " ( ) [ ] , . - ` * é 😀 Inc.""".split()
SEPARATORS = [" "] * 6 + ["", "\n", "\r\n\r\n", "\u00a0"]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(SEPARATORS)), max_size=25).map(
    lambda pairs: "".join(word + space for word, space in pairs)
)


@settings(max_examples=120)
@given(texts, st.integers(), st.booleans())
def test_any_links_change_only_pronouns_and_verbs(base_nlp, text, seed, merge):
    doc, chance = base_nlp(text), random.Random(seed)
    choices = []
    for token in doc:
        if token.lower_ in PERSONAL_FORMS:
            start = chance.randrange(len(doc))
            referent = doc[start : start + chance.randint(1, 6)]
            pronoun = token.idx, token.idx + len(token)
            choices.append(Choice(pronoun, (referent.start_char, referent.end_char)))
    verbs = {
        token.idx for token in doc if token.tag_[:2] == "VB" or token.lower_ in ("are", "work")
    }
    rewrite_marked_text, edits = replace_anaphors(merge_noun_chunks(doc) if merge else doc, choices)

    restored = rewrite_marked_text
    for edit in reversed(edits):
        assert rewrite_marked_text[edit.new_start : edit.new_end] == edit.new != ""
        assert edits.to_original(edit.new_start, edit.new_end) == (edit.start, edit.end)
        assert not re.search(r"[\r\n]", edit.new)
        if edit.source:
            assert edit.old.lower() in THIRD_PERSON_FORMS
        else:
            assert edit.start in verbs or re.fullmatch("['’]?(s|d|re)", edit.old)
        restored = restored[: edit.new_start] + edit.old + restored[edit.new_end :]
    assert restored == text
