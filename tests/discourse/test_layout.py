"""Paragraphs, headings and quotations depend on the text alone, so the parse here is flat."""

import pytest
import spacy
from parses import build_table, get_mention_texts
from spacy.tokens import Doc

from spacy_arhybrid.discourse import Discourse

TOKENIZER = spacy.blank("en")


def read_layout(text):
    """The token columns of a text, and each row's word."""
    doc = TOKENIZER(text)
    for token in doc:
        token.tag_ = ":" if token.is_punct else "NN"
        token.head, token.dep_ = doc[0], "dep" if token.i else "ROOT"
    tokens = Discourse.from_docs([doc]).tokens
    return tokens, [doc[index].text for index in tokens.index]


def group_words(words, groups):
    """The words of each group that is not -1, joined."""
    words_by_group = {}
    for word, group in zip(words, groups, strict=True):
        if group >= 0 and word.isalpha():
            words_by_group.setdefault(group, []).append(word)
    return [" ".join(group) for group in words_by_group.values()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\n\nTwo.", ["One", "Two"]),
        ("One.\r\n\r\nTwo.", ["One", "Two"]),
        ("One.\n  \nTwo.", ["One", "Two"]),
        ("\n\nOne.\n\n", ["One"]),
        ("One\ntwo.", ["One two"]),
        ("One\r\ntwo.", ["One two"]),
        ("Take:\n- one\n- two", ["Take", "one", "two"]),
        ("Take:\n1. one\n2. two", ["Take", "one", "two"]),
        ("# Title\nOne.", ["Title", "One"]),
        ("Ann: call Bob\nEva Berg: yes", ["Ann call Bob", "Eva Berg yes"]),
        ("She said this to\nhim: go.", ["She said this to him go"]),
    ],
)
def test_paragraphs(text, expected):
    tokens, words = read_layout(text)
    assert group_words(words, tokens.paragraph) == expected


def test_no_sentence_or_arc_leaves_its_paragraph():
    tokens, words = read_layout("Pumps\n\nThey leak.")
    assert group_words(words, tokens.sentence) == ["Pumps", "They leak"]
    assert (tokens.paragraph[tokens.head] == tokens.paragraph).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Water pumps\n\nThey leak.", ["Water pumps"]),
        ("One.\n## Why pumps?\nThey leak.", ["Why pumps"]),
        ("Pumps leak.\n\nThey do.", []),
        ("Pumps leak", []),
        ("Ann: call Bob\nEva: yes\nAnn: now", []),
        ("- pumps\n- valves\n\nThey leak.", []),
        ("word " * 13 + "\n\nThey leak.", []),
    ],
)
def test_headings(text, expected):
    tokens, words = read_layout(text)
    assert group_words(words, (tokens.paragraph + 1) * tokens.in_heading - 1) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He said, "Go home." She went.', ["Go home"]),
        ("“Go,” he said, “now.”", ["Go", "now"]),
        ("'Go home,' he said.", ["Go home"]),
        ('He said " go home " and left .', ["go home"]),
        ("The boys' dog and Ann's cat ran.", []),
        ("“Go home.\n\nShe went.", ["Go home"]),
        ("“Say ‘go’ now,” he said.", ["Say go now"]),
        ('A 12" pipe fell.', []),
    ],
)
def test_quotations(text, expected):
    tokens, words = read_layout(text)
    assert group_words(words, tokens.quotation) == expected


def test_a_label_that_recurs_is_a_speaker():
    tokens, words = read_layout("Ann Lee: hi\nNote: see Ann Lee: here\nAnn Lee: bye")
    assert group_words(words, (tokens.paragraph + 1) * tokens.is_speaker - 1) == ["Ann Lee"] * 2


def test_no_mention_runs_into_a_label_and_no_speaker_is_a_candidate():
    doc = Doc(
        TOKENIZER.vocab,
        words=["Ann", ":", "call", "Bob", "\n", "Ann", ":", "tell", "him"],
        tags="NNP : VB NNP _SP NNP : VB PRP".split(),
        heads=[2, 2, 2, 5, 3, 2, 2, 7, 7],
        deps="dep punct ROOT compound dep dobj punct ROOT dobj".split(),
    )
    discourse = Discourse.from_docs([doc])
    candidates = [discourse.spans.spans[row] for row in discourse.pairs.candidate]
    assert [doc.text[start:end] for start, end in candidates] == ["Bob"]


def test_a_heading_mark_is_no_part_of_a_mention():
    discourse = build_table("(nmod ##/NN) (compound Falcon) Nine/NNP ¶", "(nsubj It) flies .")
    assert get_mention_texts(discourse) == ["Falcon Nine", "It"]
