import pytest
from spacy.tokens import Span

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers.neural.turns import read_words

SEPARATORS = "", " ", "\n", "\n\n"


def render_words(doc):
    """Return the text that the encoder reads, and check the words against their token rows."""
    discourse = Discourse.from_docs([doc])
    [(words, separators)], rows = read_words(discourse)
    for word, row in zip(words, rows, strict=True):
        assert row < 0 or doc[discourse.tokens.index[row]].text == word
    return "".join(SEPARATORS[s] + word for s, word in zip(separators, words, strict=True)).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Note: I came.\n\n> I left.", "Note: I came.\n\n> I left."),
        ("[09:14] Anna (CFO): I came.\n[09:15] Tom: I left.", "Anna: I came.\nTom: I left."),
        ("WEBVTT\n\n00:01.000 --> 00:04.000\n<v Anna>I came.", "WEBVTT\n\nAnna: I came."),
        (
            "On Monday, Anna Berg wrote:\n> I came\n> late.\n\nI left.",
            "On Monday, Anna Berg wrote:\nAnna Berg: I came\nlate.\n\nSpeaker: I left.",
        ),
    ],
)
def test_turns_become_labeled_lines(parse, text, expected):
    assert render_words(parse(text)) == expected


def test_a_span_s_label_is_inserted_where_the_speaker_changes(parse):
    doc = parse("I came. I saw. I left.")
    speakers = "AnnaBerg", "AnnaBerg", "Speaker#2"
    doc.spans["speakers"] = [Span(doc, 3 * i, 3 * i + 3, name) for i, name in enumerate(speakers)]
    assert render_words(doc) == "Anna Berg: I came. I saw.\nSpeaker 2: I left."
